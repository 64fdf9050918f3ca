package dev.jshmem.btl.tcp.connect;

import java.util.Arrays;

/** What the transport's tests need from this package to play a dialer that does not know the secret. */
public final class Unproven {
    public static final int LIMIT = Acceptor.MAX_UNPROVEN;

    private Unproven() {}

    public static byte[] headerWithFalseProof(String release, int from, int to) {
        byte[] header = HandshakeHeader.of(release, from, to).bytes();
        return Arrays.copyOf(header, HandshakeHeader.BYTES + HandshakeHeader.PROOF_BYTES);
    }
}
