"""How each language writes its imports, and what one text imports and exports."""
