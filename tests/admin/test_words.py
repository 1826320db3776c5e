"""The staff's list of refused words."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.contrib.messages import get_messages

from accounts.admin.word_forms import MOST_PASTED
from accounts.models import RefusedWord
from accounts.services.names import name_checks, refused_words
from common.admin import staff_log
from common.errors import Invalid

WORDS = "accounts/refusedword"


def paste(staff, text, **fields):
    """What the admin says."""
    staff.cookies.pop("messages", None)
    response = staff.post(f"/admin/{WORDS}/add/", {"word": text, "reason": "Insults"} | fields)
    told = (
        response.context["form"].errors["word"] if response.status_code == 200 else get_messages(response.wsgi_request)
    )
    return " ".join(map(str, told))


def listed():
    return dict(RefusedWord.objects.values_list("word", "whole_word"))


def is_refused(name):
    try:
        name_checks.check({"name": name})
    except Invalid:
        return True
    return False


def test_a_list_is_read_as_people_paste_it(moderator):
    for text in (
        "toad\nsapão\nbad egg",
        "\ufefftoad\r\n\r\n  sapão\xa0\r\n\u200b\r\nbad  egg\r\n",
        "toad, sapão,bad egg,",
        "\"toad\";“sapão”\t'bad egg'\r",
        "1. toad\n2) sapão\n- bad egg",
        "toad\nTOAD\nsapão，sapao\nbad egg\nt.o.a.d\nbadegg",
    ):
        RefusedWord.objects.all().delete()
        assert "added: 3." in paste(moderator, text)
        assert listed() == {"toad": False, "sapão": False, "bad egg": False}, text


def test_a_paste_says_what_was_new_and_logs_each(moderator):
    paste(moderator, "Toad")
    told = paste(moderator, "tøad, ass, newt", whole_word="on")
    assert told == "Words added: 2. Already in the list, and left as they were: 1."
    assert listed() == {"Toad": False, "ass": True, "newt": True}
    assert is_refused("xtoadx") and is_refused("Mr Ass") and not is_refused("Cassandra")
    entry = LogEntry.objects.get(object_repr="newt", object_id=RefusedWord.objects.get(word="newt").id)
    assert staff_log.read(entry) == ("Refuse the word", ["only as a whole word: yes"], "Insults")


def test_a_bad_line_is_named_and_nothing_is_added(moderator):
    faults = {"???": "needs a letter", "x" * 41: "at most 40", "a**": "with “a” in it", "b\ufffdd": "lost in copying"}
    for word, fault in faults.items():
        told = paste(moderator, f"\ntoad\nnewt, {word}\nfrog")
        assert told.startswith(f"Line 3, “{word}”: ") and fault in told
    assert paste(moderator, " ,\n") == "There is no word here."
    assert listed() == {} and not LogEntry.objects.exists()


def test_a_paste_and_the_list_have_limits(moderator, monkeypatch):
    many = [f"word{number}" for number in range(MOST_PASTED + 1)]
    assert "These are 2001 words" in paste(moderator, "\n".join(many))
    assert "added: 2000." in paste(moderator, "\n".join(many[1:]))
    monkeypatch.setattr(refused_words, "MOST", MOST_PASTED + 1)
    assert "would not fit" in paste(moderator, "toad, newt") and len(listed()) == MOST_PASTED
    assert "added: 1." in paste(moderator, "toad, word1")


def test_pasting_takes_the_permission_to_add(moderator):
    moderator.player.groups.get().permissions.remove(Permission.objects.get(codename="add_refusedword"))
    assert moderator.post(f"/admin/{WORDS}/add/", {"word": "toad", "reason": "Mine"}).status_code == 403


def test_a_word_cannot_be_changed_into_another_entry(moderator):
    paste(moderator, "toad, newt")
    path = f"/admin/{WORDS}/{RefusedWord.objects.get(word='newt').id}/change/"
    assert "already, as “toad”" in moderator.post(path, {"word": "TÓAD", "reason": "Typo"}).text
    moderator.post(path, {"word": "Newt", "whole_word": "on", "reason": "Typo"})
    changes = ["word: “newt” → “Newt”", "only as a whole word: no → yes"]
    assert staff_log.read(LogEntry.objects.latest("id")) == ("Change the word", changes, "Typo")


def test_a_change_by_any_server_counts_at_once(database):
    RefusedWord.objects.create(word="toad")
    assert is_refused("xtoadx")
    RefusedWord.objects.update(word="newt")
    assert is_refused("xnewtx") and not is_refused("xtoadx")
    RefusedWord.objects.update(whole_word=True)
    assert is_refused("newt") and not is_refused("xnewtx")


def test_a_word_is_found_without_accents_or_as_any_spelling_of_it(moderator):
    paste(moderator, "Sapão Feio, newt")
    wanted = {str(RefusedWord.objects.get(word="Sapão Feio").id)}
    assert moderator.found(WORDS, q="feio sapao") == moderator.found(WORDS, q="sapaofeio") == wanted


def test_two_staff_who_change_one_entry_do_not_undo_each_other(moderator, root):
    path = f"/admin/accounts/refusedword/{RefusedWord.objects.create(word='toad').id}/change/"
    hers, his = moderator.get(path), root.get(path)
    moderator.send(hers, word="toad", whole_word="on")
    root.send(his, word="toads")
    assert RefusedWord.objects.values_list("word", "whole_word").get() == ("toads", True)
