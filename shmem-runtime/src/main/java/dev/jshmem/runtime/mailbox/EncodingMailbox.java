package dev.jshmem.runtime.mailbox;

import dev.jshmem.ValueMailbox;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.codec.Decoder;
import dev.jshmem.runtime.codec.Encoder;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.MessageObserver;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The mailbox whose messages are values. A send encodes before it takes the lock, into a buffer that nobody else has, or
 * for a fixed size into the creator's packet. So a codec may throw, take long, or send to this very mailbox.
 */
final class EncodingMailbox<V> extends RuntimeMailbox implements ValueMailbox<V> {
    /** A buffer that has grown past this is let go after its message. */
    private static final int KEPT_BUFFER_BYTES = 256 << 10;

    private final RuntimeCodec<V> codec;
    private final Members members;

    /** The creator's: one for a send, and one for the handlers that this send runs. */
    private final Encoder[] ownEncoders;

    private int ownEncodersInUse;

    /** For every other send. */
    private final AtomicReference<@Nullable Encoder> spare = new AtomicReference<>();

    EncodingMailbox(
            Mailboxes all,
            CollectiveGate gate,
            PacketRings rings,
            Runnable closeTeam,
            RuntimeCodec<V> codec,
            Handler<V> handler) {
        MessageObserver messages = gate.observer.messages();
        Handler<V> called = messages == null
                ? handler
                : (value, sender) -> {
                    messages.handling(sender);
                    handler.receive(value, sender);
                    messages.handled();
                };
        super(
                all,
                gate,
                rings,
                closeTeam,
                messages,
                new ValueReader<>(
                        codec,
                        called,
                        new Decoder(gate.members.pe.mistakes, "receive"),
                        gate.members.size(),
                        rings.packetBytes()),
                codec.fixedBytes() == RuntimeCodec.VARIABLE ? Contents.SIZED_VALUES : Contents.FIXED_VALUES);
        this.codec = codec;
        members = gate.members;
        ownEncoders = new Encoder[] {newEncoder(), newEncoder()};
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void send(V value, int member) {
        int size = codec.fixedBytes();
        byte[] packet = size == RuntimeCodec.VARIABLE || value == null || Thread.currentThread() != creator
                ? null
                : own.lend(size, member);
        if (packet == null) {
            sendThroughBuffer(value, member);
            return;
        }
        int at = own.length(member);
        try {
            codec.encodeAt(value, packet, at);
        } finally {
            own.endLoan();
        }
        if (!own.commit(packet, at + size, member)) {
            sendFromRecalled(packet, at, member);
        }
    }

    private void sendFromRecalled(byte[] packet, int at, int member) {
        Encoder encoder = newEncoder();
        int size = codec.fixedBytes();
        System.arraycopy(packet, at, encoder.room(size), 0, size);
        encoder.skip(size);
        sendSlowly(0, encoder, member);
    }

    private void sendThroughBuffer(V value, int member) {
        members.worldPe("send", member);
        if (!creator.equals(Thread.currentThread()) || ownEncodersInUse == ownEncoders.length || own.isLent()) {
            sendWithSpare(value, member);
            return;
        }
        int index = ownEncodersInUse++;
        Encoder encoder = ownEncoders[index];
        boolean reusable = false;
        try {
            encoder.clear();
            codec.encode(value, encoder);
            reusable = own.offer(encoder.bytes(), encoder.size(), member) || !sendSlowly(0, encoder, member);
        } finally {
            ownEncodersInUse = index;
            if (!reusable || isLarge(encoder)) {
                ownEncoders[index] = newEncoder();
            }
        }
    }

    private void sendWithSpare(V value, int member) {
        Encoder encoder = spare.getAndSet(null);
        encoder = encoder == null ? newEncoder() : encoder;
        encoder.clear();
        codec.encode(value, encoder);
        if (!sendSlowly(0, encoder, member) && !isLarge(encoder)) {
            spare.setRelease(encoder);
        }
    }

    private Encoder newEncoder() {
        return new Encoder(members.pe.mistakes, "send");
    }

    private static boolean isLarge(Encoder encoder) {
        return encoder.bytes().length > KEPT_BUFFER_BYTES;
    }
}
