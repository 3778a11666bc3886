"""Ways to turn one labelled photo into many that other cameras might take."""
