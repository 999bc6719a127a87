"""Instanced meshes. Nothing outside imports this package until a program makes one."""
