"""Mathematical functions. A ufunc among them is a row of the op table and a GLSL routine."""
