"""Parts that the operator's pages and the labelling pages share."""
