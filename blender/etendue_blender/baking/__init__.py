"""Has Cycles evaluate the nodes that the native format lacks.

That happens in a second Blender, which is sent plain data. So the user's file is never touched, and baking also works
during a render, where operators may not run.
"""
