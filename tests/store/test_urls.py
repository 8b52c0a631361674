"""Connection strings that psql takes, against a real server with TLS."""

import socket
import subprocess
from urllib.parse import quote

import pytest

from service.settings import SetupError
from tests.nodes import Node
from tests.rig import Database

IS_ENCRYPTED = "select ssl from pg_stat_ssl where pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    """What the strings below are filled in with. The certificate is for 127.0.0.1 alone."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Node() as node:
        key, certificate = node.folder / "server.key", node.folder / "server.crt"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db -addext"
        options = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
        subprocess.run([*request.split(), *options], check=True, capture_output=True)
        node.configure(listen_addresses="127.0.0.1", port=port, ssl="on")
        subprocess.run(["chown", f"{node.folder.stat().st_uid}", key], check=True)
        node.start()
        yield {
            "live": quote(str(node.folder), safe=""),
            "dead": quote(str(tmp_path_factory.mktemp("dead")), safe=""),
            "folder": node.folder,
            "port": port,
            "tcp": f"postgresql://postgres@127.0.0.1:{port}/postgres",
            "root": certificate,
        }


def ask(names, url, sql="select 1"):
    return Database(url.format(**names)).run(lambda connection: connection.fetchval(sql))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://postgres@{dead}:1,{live}:{port}/postgres",
        "postgresql://postgres@/postgres?host={dead},{live}&port=1,{port}",
        "postgresql:///postgres?user=postgres&host={dead},{live}&port={port}",
        "postgres://postgres@{dead},{live}/postgres?port=1,{port}",
        "postgresql://postgres:p%40ss?#@{live}:{port}/postgres?",
        "{tcp}?connect_timeout=10&keepalives=1&keepalives_idle=30&tcp_user_timeout=9000",
        "{tcp}?channel_binding=prefer&gssencmode=disable&sslsni=1&sslcompression=0",
        "{tcp}?target_session_attrs=any&fallback_application_name=x&client_encoding=LATIN1",
        "postgresql://postgres@{dead}:{port}/postgres?hostaddr=127.0.0.1",
        "host='{folder}' port = {port} user=postgres dbname=postgres connect_timeout=5",
    ],
)
def test_what_psql_takes_connects(names, url):
    assert ask(names, url, "select 'Chắn'") == "Chắn"


def test_options_and_service_files_are_honoured(names, tmp_path, monkeypatch):
    assert ask(names, "{tcp}?options=-c%20work_mem%3D5MB", "show work_mem") == "5MB"
    services = tmp_path / "services"
    services.write_text(
        "[ledger]\nhost={folder}\nport={port}\nuser=postgres\nkeepalives=1".format(**names)
    )
    monkeypatch.setenv("PGSERVICEFILE", str(services))
    assert ask(names, "service=ledger") == 1


@pytest.mark.parametrize("query", ["sslrootcert=system", "sslmode=require&channel_binding=require"])
def test_the_server_is_verified_when_the_url_asks_to_be_sure_of_it(names, monkeypatch, query):
    with pytest.raises(SetupError, match=r"self.signed certificate"):
        ask(names, "{tcp}?" + query)
    monkeypatch.setenv("SSL_CERT_FILE", str(names["root"]))
    assert ask(names, "{tcp}?" + query, IS_ENCRYPTED)
    with pytest.raises(SetupError, match="not valid for 'localhost'"):
        ask(names, "postgresql://postgres@localhost:{port}/postgres?" + query)


def test_a_demand_in_the_environment_is_not_dropped(names, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(SetupError, match="give its authority in sslrootcert"):
        ask(names, "{tcp}")
    assert ask(names, "{tcp}?sslrootcert={root}", IS_ENCRYPTED)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
        ("gssencmode=require", "cannot enforce gssencmode"),
        ("require_auth=scram-sha-256", "cannot enforce require_auth"),
        ("sslcrldir=/none", "name it with sslcrl"),
        ("port=1,2", "one for each host"),
        ("port=99999", "from 1 to 65535"),
        ("connect_timeout=soon", "whole seconds"),
        ("sslmode=strict", "must be one of"),
        ("sslmod=require", '"sslmod"'),
    ],
)
def test_what_cannot_be_honoured_is_refused_without_the_password(names, query, said):
    with pytest.raises(SetupError, match=said) as refusal:
        ask(names, "{tcp}?password=hunter2&" + query)
    assert "hunter2" not in str(refusal.value)
