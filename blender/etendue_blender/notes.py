"""The list of what could not be carried over."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notes:
    """Each line names its place, as in: Material "Skin", node "Fresnel": ..."""

    place: tuple[str, ...] = ()
    # An ordered set, which all places share.
    lines: dict[str, None] = field(default_factory=dict)

    def about(self, kind: str, name: str) -> "Notes":
        return Notes((*self.place, f'{kind} "{name}"'), self.lines)

    def add(self, text: str) -> None:
        self.lines[f"{', '.join(self.place) or 'Scene'}: {text}"] = None
