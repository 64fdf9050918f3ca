package dev.jshmem.btl.tcp.connect;

import dev.jshmem.linux.Machine;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * The header that each side of the handshake sends first, and the proof that follows it. Each side proves that
 * it knows the job's secret without sending it.
 *
 * <pre>
 * dialer    header
 * listener  header, proof
 * dialer    proof
 * listener  ACCEPTED or DECLINED
 *
 * header:   magic (8 bytes), release (32), from (4), to (4), nonce (16). No release may change this.
 * proof:    SHA-256 of the secret, the prover's role and both headers
 * </pre>
 *
 * What is hashed has one fixed length, so a proof cannot be extended into another, and HMAC would add only the start-up
 * time of {@code javax.crypto}.
 */
final class HandshakeHeader {
    static final int BYTES = 64;
    static final int PROOF_BYTES = 32;
    static final byte ACCEPTED = 1;

    /** Another connection between the two is used instead. */
    static final byte DECLINED = 2;

    static final byte DIALER = 'D';
    static final byte LISTENER = 'L';

    private static final long MAGIC = 0x4a53686d656d0d0aL;
    private static final int RELEASE = 8;
    private static final int FROM = 40;
    private static final int TO = 44;
    private static final int NONCE = 48;

    private final ByteBuffer bytes;

    /** Reads the first {@link #BYTES} of anything at all. */
    HandshakeHeader(byte[] received) {
        bytes = ByteBuffer.wrap(Arrays.copyOf(received, BYTES));
    }

    static HandshakeHeader of(String release, int from, int to) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).putLong(MAGIC);
        bytes.put(Arrays.copyOf(release.getBytes(StandardCharsets.US_ASCII), FROM - RELEASE));
        bytes.putInt(from).putInt(to).put(Machine.randomBytes(BYTES - NONCE));
        return new HandshakeHeader(bytes.array());
    }

    static byte[] proof(byte[] secret, byte role, HandshakeHeader dialer, HandshakeHeader listener) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(secret);
            digest.update(role);
            digest.update(dialer.bytes());
            return digest.digest(listener.bytes());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    byte[] bytes() {
        return bytes.array();
    }

    boolean isJshmem() {
        return bytes.getLong(0) == MAGIC;
    }

    /** Safe to print, whoever sent it. */
    String release() {
        StringBuilder text = new StringBuilder();
        for (int index = RELEASE; index < FROM && bytes.get(index) != 0; index++) {
            byte letter = bytes.get(index);
            text.append(letter >= ' ' && letter <= '~' ? (char) letter : '?');
        }
        return text.toString();
    }

    int from() {
        return bytes.getInt(FROM);
    }

    int to() {
        return bytes.getInt(TO);
    }
}
