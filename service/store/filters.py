"""A WHERE clause of only the filters that were given, so that each mix gets its own plan."""


class Filters:
    def __init__(self) -> None:
        self.conditions: list[str] = []
        self.values: list[object] = []

    def value(self, value: object) -> str:
        """Values always travel as parameters. Returns the placeholder."""
        self.values.append(value)
        return f"${len(self.values)}"

    def add(self, condition: str, value: object) -> None:
        if value is not None:
            self.conditions.append(condition.format(self.value(value)))

    def __str__(self) -> str:
        return " and ".join(self.conditions) or "true"
