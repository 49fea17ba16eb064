"""What is masked, and what is left alone. Secrets are put together here, so that no scanner flags them."""

import base64
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkboard_core.export.masking import Masker

RANDOM = base64.urlsafe_b64encode(random.Random(1).randbytes(30)).decode()
HEX = random.Random(1).randbytes(32).hex()
KEY, PASSWORD = "[masked key]", "[masked password]"
PEM = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + "MIIEow" * 10


def masked(*texts, known=None, home="/home/ada"):
    return list(map(Masker(texts, known or {}, home), texts))


@pytest.mark.parametrize(
    ("template", "value", "mask"),
    [
        ("use {} now", "sk-ant-" + "api03-abcdefghijklmnop", KEY),
        ("use `{}`.", "ghp_" + "a" * 36, KEY),
        ("id {}", "AKIA" + "IOSFODNN7EXAMPLE", KEY),
        ("a bare {} here", RANDOM, KEY),
        ("a bare {} here", HEX, KEY),
        ("jwt {}", "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", KEY),
        ("key:\n{}\nthanks", PEM + "\n-----END RSA PRIVATE KEY-----", KEY),
        ("cut off: {}", PEM, KEY),
        ('-H "Authorization: Bearer {}"', "abc123def456", KEY),
        ("Authorization: Basic {}", "YWRhOnB3", KEY),
        ("http://127.0.0.1:8791/#code={}&folder=x", HEX[:48], KEY),
        ("http://127.0.0.1:4000/u/graph/#w=1&t={}", "abcdefghijklmnopqrstuvwx", KEY),
        ("export STRIPE_API_KEY={}", "abc123def456", KEY),
        ('{{"client_secret": "{}"}}', "abc123def456", KEY),
        ('{{\\"token\\": \\"{}\\"}}', "abc123def456", KEY),
        ("JWT_SECRET={}", "supersecret", KEY),
        ("secret:\u00a0'{}'", "my_dog_rex", KEY),
        ("Cookie: {}", "sid=1; theme=dark", KEY),
        ("the password for staging is `{}`", "swordfish", PASSWORD),
        *(
            ("{}", prefix + "ABCDEFGHIJKLMNOP", KEY)
            for prefix in (
                "sk-proj-",
                "rk_live_",
                "sk_test_",
                "whsec_",
                "ghs_",
                "github_pat_",
                "glpat-",
                "xoxb-",
                "AIza",
                "ya29.",
                "pypi-AgE",
                "ASIA",
            )
        ),
        ("The API key is {}.", "abc123def456", KEY),
        ("login --token {}", "abc123def456", KEY),
        ("DB_PASSWORD={}\r\nNEXT=1", "swordfish", PASSWORD),
        ("password: {}", "pä$$w(rd;1!", PASSWORD),
        ("password = '{}'", "correct horse battery", PASSWORD),
        ("**Password:** `{}`", "swordfish", PASSWORD),
        ("The password is {}.", "hunter22", PASSWORD),
        ("the password for staging is {}, ok", "hunter22", PASSWORD),
        ("set the password to “{}”", "swordfish", PASSWORD),
        ("postgres://ada:{}@db.internal/shop", "p@ss", PASSWORD),
        ("redis://:{}@localhost", "swordfish", PASSWORD),
        ("curl -s -u ada:{} https://x.test", "swordfish", PASSWORD),
        ("mysql -u root -p{} shop", "swordfish", PASSWORD),
        ('to: "{}".', "uds:/run/user/1000/cc-socks/7.sock", "[socket]"),
        ("connect ENOENT {}.", "/tmp/cc-socks-0/7.sock", "[socket]"),
        ("at {}", "/home/ada/.local/share/talkboard/run/bridge.sock", "[socket]"),
        ("at {}", r"\\.\pipe\cc-7", "[socket]"),
        ("open {}/app.py", "/home/ada", "~"),
        ("in {}.", "/home/ada", "~"),
        ("file://{}/x", "/home/ada", "~"),
        ("projects/{}-shop/1.jsonl", "-home-ada", "~"),
        (r"{}\shop", r"C:\Users\ada", "~"),
    ],
)
def test_masked(template, value, mask):
    assert masked(template.format(value)) == [template.format(mask)]


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens: 4096, and the token: expired",
        "token = get_token(user)",
        "password: str",
        "password = request.form['password']",
        "API_KEY=$API_KEY and PASSWORD=${DB_PASSWORD} and token: <your token>",
        "Reset the password before Friday. The password is wrong.",
        "if password == other: pass",
        "primary_key=True, sort_key: created_at",
        f"commit {HEX[:40]} and sha256:{HEX}",
        "3f2a1b4c-0d5e-4f60-8a7b-9c8d7e6f5a4b",
        "src/components/UserProfileSettings/AccountSecurityPanel2.tsx",
        "test_a_snapshot_opens_alone_and_holds_no_secret AbstractSingletonProxyFactoryBeanImpl",
        "the task-oriented risk-assessment-for-2024-release",
        "http://localhost:8080/a@b and git@github.com:a/b.git",
        "/home/adam/x and /srv/home/ada and /home/ada.old",
    ],
)
def test_left_alone(text):
    assert masked(text) == [text]


def test_what_is_found_once_is_masked_everywhere_and_counted():
    texts = ["try hunter22 again", "password=hunter22", "xxvendor-value!", "/home/ada/a /home/ada/b"]
    mask = Masker(texts, {"vendor-value": "secret"}, "/home/ada/")
    assert list(map(mask, texts)) == [f"try {PASSWORD} again", f"password={PASSWORD}", f"xx{KEY}!", "~/a ~/b"]
    assert +mask.counts == {"password": 2, "secret": 1, "home": 2}


def test_a_secret_that_a_card_cut_short_is_masked():
    assert masked(
        f"Bash deploy {RANDOM[:20]}…",
        "use vendor-va…",
        "see db://ada:swordf…",
        "a long sentence…",
        known={"vendor-value": "secret"},
    ) == [f"Bash deploy {KEY}…", f"use {KEY}…", f"see db://ada:{PASSWORD}…", "a long sentence…"]


@given(st.lists(st.text(), min_size=2, max_size=4), st.text("abcXYZ019.*\\(é", min_size=6, max_size=20))
def test_a_known_secret_never_survives(around, secret):
    [text] = masked(secret.join(around), known={secret: "secret", secret[:6] + "other": "secret"})
    assert secret not in text


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "/",
        "/a ",
        "~",
        "eyJ",
        "sk-",
        "password=",
        "token:'",
        "://a:",
        "curl ",
        "-----BEGIN PRIVATE KEY-----",
        "aB1",
        "uds:",
        " ",
    ],
)
def test_long_repetitive_text_is_no_trap(unit):
    """A pattern that took quadratic time would run into the suite's time limit here."""
    [text] = masked(f"start {unit * (100_000 // len(unit))} …")
    assert text.startswith("start ")
