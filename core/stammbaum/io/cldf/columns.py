"""Names for what CLDF has no standard column for, shared by the reader and the writer."""

#: Prefixes of extra columns that came from the table of judgements or of loans.
JUDGEMENT = "Cognate "
LOAN = "Loan "
SET_LINKS = {"related": "related", "possibly_related": "possibly_related"}
