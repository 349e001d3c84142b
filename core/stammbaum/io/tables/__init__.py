"""Tables as people save them.

Cells (`sheets`) get roles (`guess`), are gathered into entries (`long`, `wide`, `varieties`) and
become words under the conventions that the entries show (`conventions`, `words`). A `Reading`
overrides any of these guesses.
"""
