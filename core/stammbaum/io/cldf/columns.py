"""Names for what CLDF has no standard column for, shared by the reader and the writer."""

#: Prefixes of extra columns that came from the table of judgements or of loans.
JUDGEMENT = "Cognate "
LOAN = "Loan "
#: Before an extra column whose name would be taken for one of ours.
CLASHING = "Extra_"
SET_LINKS = {"related": "related", "possibly_related": "possibly_related"}
