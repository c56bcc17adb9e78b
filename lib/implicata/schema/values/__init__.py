"""Find the numbers, dates, codes and names in reports, typed and normalised."""
