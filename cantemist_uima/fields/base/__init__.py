"""What a field's declaration is made of, and the code that the declarations drive."""
