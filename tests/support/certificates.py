"""Certificates from the test cluster's own authority."""

import datetime
import ipaddress
import os
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support.kube import NODE_ADDRESS

PKI = Path(os.environ.get("KUBECONFIG", "")).parent
AUTHORITY = PKI / "ca.crt"
PEM = serialization.Encoding.PEM


def issue(folder, user="server", group="nobody", seconds=3600, hosts=()):
    """Writes tls.crt and tls.key, good for that user, this node and `hosts`. Gives their paths."""
    authority = x509.load_pem_x509_certificate(AUTHORITY.read_bytes())
    signer = serialization.load_pem_private_key((PKI / "ca.key").read_bytes(), None)
    key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.datetime.now(datetime.UTC)
    addresses = [x509.IPAddress(ipaddress.ip_address(ip)) for ip in (NODE_ADDRESS, "127.0.0.1")]
    addresses += map(x509.DNSName, hosts)
    certificate = x509.CertificateBuilder(
        issuer_name=authority.subject,
        subject_name=x509.Name.from_rfc4514_string(f"CN={user},O={group}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - datetime.timedelta(minutes=1),
        not_valid_after=now + datetime.timedelta(seconds=seconds),
    ).add_extension(x509.SubjectAlternativeName(addresses), critical=False)
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "tls.key").write_bytes(key.private_bytes(PEM, *plain))
    (folder / "tls.crt").write_bytes(certificate.sign(signer, hashes.SHA256()).public_bytes(PEM))
    return folder / "tls.crt", folder / "tls.key"
