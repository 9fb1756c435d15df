"""The cells of each kind of workbook, read without paying for the blanks between them."""
