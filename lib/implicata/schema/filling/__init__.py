"""Fill the cells of a schema from the evidence in the reports."""
