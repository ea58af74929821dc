"""The scene's materials, each translated once unless it is baked for a mesh."""

from dataclasses import dataclass, field
from typing import Any

from ..baking.canvas import Canvas
from ..baking.oven import Oven
from ..native import Array, Table, free_name
from ..notes import Notes
from .arithmetic import is_all
from .graph import Link, Node, Value, depends_on_object, source, upstream
from .images import Images
from .reader import Reader, node_tree
from .relief import Reliefs
from .shaders import Shaders, emission, is_backfacing
from .textures import Textures
from .volumes import medium


@dataclass
class Look:
    """The keys that a material gives an object, and what it needs of the object's mesh."""

    keys: Table
    uv_maps: list[str] = field(default_factory=list)
    color_attribute: str | None = None
    # The UVs of each triangle's corners, if something is baked.
    atlas: Array | None = None


@dataclass
class Outputs:
    surface: Value
    displacement: Value = None


def plain(color: tuple[float, float, float]) -> Outputs:
    """What Cycles makes of a material without nodes."""
    inputs: dict[str, Value] = {"Color": color, "Roughness": 0.0}
    return Outputs(Link(Node("BsdfDiffuse", inputs), "BSDF"))


class Materials:
    def __init__(self, images: Images, oven: Oven, notes: Notes) -> None:
        self.images, self.oven, self.notes = images, oven, notes
        self.tables: dict[str, Table] = {}
        self.media: dict[str, Table] = {}
        self.graphs: dict[str, Outputs] = {}
        self.looks: dict[object, Look] = {}

    def outputs(self, material: Any) -> Outputs:
        if material.name_full not in self.graphs:
            self.graphs[material.name_full] = self.read(material)
        return self.graphs[material.name_full]

    def read(self, material: Any) -> Outputs:
        notes, tree = self.notes.about("Material", material.name), node_tree(material)
        if tree is None:
            return plain(material.diffuse_color[:3])
        reader = Reader(tree, self.images, notes)
        outputs = Outputs(reader.output("Surface"), reader.output("Displacement"))
        if volume := reader.output("Volume"):
            if table := medium(volume, self.oven, notes):
                self.media[f"in {material.name_full}"] = table
            outputs.surface = outputs.surface or Link(Node("BsdfTransparent", {"Color": 1.0}), "BSDF")
        if outputs.displacement and material.displacement_method != "BUMP":
            notes.add("its displacement is drawn as a bump")
        for node in upstream(outputs.surface):
            if node.kind != "MixShader" and any(map(is_backfacing, node.inputs.values())):
                notes.about("node", node.name).add("Backfacing is carried only as the factor of a Mix Shader")
        return outputs

    def depends_on_object(self, material: Any) -> bool:
        return material is not None and any(map(depends_on_object, vars(self.outputs(material)).values()))

    def look(self, material: Any, canvas: Canvas) -> Look:
        if material is None:
            return self.default()
        name = material.name_full
        if look := self.looks.get(name) or self.looks.get((name, canvas.identity)):
            return look
        outputs, notes = self.outputs(material), self.notes.about("Material", material.name)
        textures = Textures(self.oven, canvas, notes)
        table = Shaders(textures, Reliefs(outputs.surface, outputs.displacement, textures)).material(outputs.surface)
        keys = glow(outputs.surface, textures)
        keys["material"] = free_name(f"{name} on {canvas.name}" if textures.is_for_one_mesh else name, self.tables)
        self.tables[keys["material"]] = table
        if f"in {name}" in self.media:
            keys["interior"] = f"in {name}"
        look = Look(keys, textures.uv_maps, textures.color_attribute, canvas.atlas)
        self.looks[(name, canvas.identity) if textures.is_for_one_mesh else name] = look
        return look

    def default(self) -> Look:
        return Look({"material": {"type": "principled", "color": 0.8}})


def glow(surface: Value, textures: Textures) -> Table:
    """A surface in Cycles emits from both sides, unless Backfacing chooses between two shaders."""
    front = back = emission(surface)
    if (node := source(surface, "MixShader")) and is_backfacing(node.inputs["Fac"]):
        front, back = emission(node.inputs["Shader"]), emission(node.inputs["Shader_001"])
        if front != back and not is_all(back, 0.0):
            textures.notes.about("node", node.name).add("both sides emit alike")
            front = back if is_all(front, 0.0) else front
    radiance = textures.color(front)
    return {} if radiance == 0.0 else {"emission": radiance, "two_sided_emission": not is_all(back, 0.0)}
