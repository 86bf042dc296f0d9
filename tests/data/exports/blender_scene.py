"""Writes a gate that its armature has moved, in several formats.

gate.obj has the triangles as Blender itself poses them. Run:
    blender --background --python blender_scene.py
"""

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.armature_add(location=(3, 1, 0), rotation=(0, 0, 0.4))
armature = bpy.context.object
bpy.ops.mesh.primitive_cube_add(location=(1, 2, 2), scale=(2, 0.25, 2))
gate = bpy.context.object
gate.name = "Gate"
gate.parent = armature
gate.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
gate.modifiers.new("Skin", "ARMATURE").object = armature
armature.pose.bones["Bone"].location = (0, 1, 2)
armature.pose.bones["Bone"].rotation_quaternion = (0.8, 0, 0.6, 0)
gate.shape_key_add(name="Basis")
bent = gate.shape_key_add(name="Bent")
bent.data[0].co.z -= 2

bpy.ops.wm.obj_export(filepath="gate.obj", export_materials=False,
                      export_uv=False, export_normals=False)
bpy.ops.export_scene.fbx(filepath="gate.fbx", bake_anim=False)
bpy.ops.wm.collada_export(filepath="gate.dae")
bent.value = 0.5
bpy.ops.export_scene.fbx(filepath="bent-gate.fbx", bake_anim=False)
