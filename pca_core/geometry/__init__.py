"""The geometry behind the plots, apart from any plotting library."""
