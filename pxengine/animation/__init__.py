"""What moves nodes as time passes: sprite clips and fixed steps."""
