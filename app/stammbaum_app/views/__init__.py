"""Windows, tables, plots and forms."""
