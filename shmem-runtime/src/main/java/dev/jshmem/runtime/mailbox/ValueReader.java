package dev.jshmem.runtime.mailbox;

import dev.jshmem.ValueMailbox;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.codec.Decoder;
import dev.jshmem.runtime.codec.RuntimeCodec;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads packets of encoded values, and joins the pieces of long ones. A value that fails is passed over. */
final class ValueReader<V> implements PacketReader {
    private final RuntimeCodec<V> codec;
    private final ValueMailbox.Handler<V> handler;
    private final Decoder decoder;

    /** The packet that is being read, since a codec reads arrays. */
    private final byte[] copy;

    /** The bytes already taken from each sender's next packet, when a pause or an exception has interrupted it. */
    private final int[] taken;

    // For each sender, the long message that is arriving, and how much of it has.
    private final byte[] @Nullable [] longMessages;
    private final int[] joined;

    private long handled;

    ValueReader(RuntimeCodec<V> codec, ValueMailbox.Handler<V> handler, Decoder decoder, int members, int packetBytes) {
        this.codec = codec;
        this.handler = handler;
        this.decoder = decoder;
        copy = new byte[packetBytes - Packets.HEADER_BYTES];
        taken = new int[members];
        longMessages = new byte[members][];
        joined = new int[members];
    }

    @Override
    public boolean read(long packet, int sender, DeliveryPause pause) {
        long payload = packet + Packets.HEADER_BYTES;
        int length = Packets.lengthAt(packet) - Packets.HEADER_BYTES;
        int longLength = Packets.longMessageLengthAt(packet);
        if (longLength == 0) {
            MemorySegment.copy(Memory.ALL, ValueLayout.JAVA_BYTE, payload, copy, 0, length);
            if (codec.fixedBytes() == RuntimeCodec.VARIABLE) {
                readSized(length, sender, pause);
            } else {
                readFixed(length, sender, pause);
            }
        } else if (taken[sender] == 0 && !pause.isPaused()) {
            taken[sender] = length;
            if (join(payload, length, longLength, sender)) {
                handled++;
                handler.receive(takeLongMessage(sender), sender);
            }
        }
        if (taken[sender] < length) {
            return false;
        }
        taken[sender] = 0;
        return true;
    }

    @Override
    public long handled() {
        return handled;
    }

    private void readFixed(int length, int sender, DeliveryPause pause) {
        int size = codec.fixedBytes();
        int at = taken[sender];
        try {
            while (at < length && !pause.isPaused()) {
                at += size;
                handler.receive(codec.decodeAt(copy, at - size), sender);
            }
        } finally {
            handled += at - taken[sender];
            taken[sender] = at;
        }
    }

    private void readSized(int length, int sender, DeliveryPause pause) {
        while (taken[sender] < length && !pause.isPaused()) {
            int start = taken[sender] + Packets.SIZE_BYTES;
            taken[sender] = start + Packets.size(copy, taken[sender]);
            handled++;
            handler.receive(codec.decode(decoder.reset(copy, start, taken[sender])), sender);
        }
    }

    /** Adds a piece, and returns whether the message is whole. If the heap has no room for one, its pieces are dropped. */
    private boolean join(long piece, int length, int longLength, int sender) {
        int at = joined[sender];
        boolean last = at + length == longLength;
        joined[sender] = last ? 0 : at + length;
        if (at == 0) {
            longMessages[sender] = new byte[longLength];
        }
        byte[] message = longMessages[sender];
        if (message != null) {
            MemorySegment.copy(Memory.ALL, ValueLayout.JAVA_BYTE, piece, message, at, length);
        }
        return last && message != null;
    }

    /** The bytes are let go before the handler runs. */
    private V takeLongMessage(int sender) {
        byte[] message = Objects.requireNonNull(longMessages[sender]);
        longMessages[sender] = null;
        try {
            return codec.decode(decoder.reset(message, 0, message.length));
        } finally {
            decoder.clear();
        }
    }
}
