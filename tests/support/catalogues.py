from babel.messages import Catalog
from babel.messages.mofile import write_mo

SPANISH = {
    "Not signed in": "Sin sesión",
    "A message from the staff": "Un mensaje del equipo",
    "Confirm your address for %(game)s": "Confirma tu dirección de %(game)s",
    "Guest %(number)s": "Invitado %(number)s",
    "Play {bot}": "Jugar contra {bot}",
    "Roll the dice": "Tira los dados",
    ("{count} player", "{count} players"): ("{count} jugador", "{count} jugadores"),
}


def add_language(data_folder, name="es", messages=SPANISH):
    """Put a compiled catalogue where a studio would."""
    catalogue, path = Catalog(locale=name[:2], fuzzy=False), data_folder / f"locale/{name}/LC_MESSAGES/django.mo"
    catalogue.mime_headers = [("Plural-Forms", "nplurals=2; plural=(n != 1);")]
    for english, translated in messages.items():
        catalogue.add(english, translated)
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)
    return path
