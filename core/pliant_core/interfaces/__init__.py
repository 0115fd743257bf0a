"""The records, constants and errors that cross layers. Nothing here loads the compiler."""
