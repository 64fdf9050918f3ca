package dev.jshmem.btl.verbs.connect;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.verbs.connect.VerbsConnection.Stage;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.ErrnoException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The datagrams by which two PEs set up a connection. They may be lost, repeated or reordered, and anyone on the fabric
 * can send one. Under {@link VerbsConnections#lock}.
 *
 * <pre>
 * from PE, to PE, queue pair, stage (32 bits each), HMAC-SHA256 of these under the job's secret
 * </pre>
 */
public final class DatagramHandshake {
    /** How far {@code pe}'s end of its connection with this PE has come. */
    record Greeting(int pe, int queuePair, Stage stage) {}

    /** By their numbers in a datagram. */
    private static final List<Stage> STAGES = List.of(Stage.OFFERED, Stage.READY, Stage.ESTABLISHED);

    private static final String ALGORITHM = "HmacSHA256";
    private static final int TEXT_BYTES = 4 * Integer.BYTES;
    private static final int BYTES = TEXT_BYTES + 32;
    private static final int BUFFER_BYTES = 128;

    /** The same in every job, since the queue pair is made before the secret is known. The HMAC keeps jobs apart. */
    private static final int QUEUE_KEY = 0x4A53484D;

    /** Packet sequence numbers have 24 bits. */
    private static final int PACKET_MASK = (1 << 24) - 1;

    private final int me;
    private final PortAddress own;
    private final Mac mac;
    private final Device.Datagrams datagrams;
    private final BufferPool sends;
    private final BufferPool receives;
    private final @Nullable VerbsAddress[] peers;
    private long rejected;

    DatagramHandshake(int me, int size, byte[] secret, Device device, Device.Datagrams datagrams) {
        this.datagrams = datagrams;
        this.me = me;
        own = device.address();
        peers = new VerbsAddress[size];
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, impossible);
        }
        sends = new BufferPool(device, Device.QUEUE_DEPTH, BUFFER_BYTES);
        receives = new BufferPool(device, Device.QUEUE_DEPTH, BUFFER_BYTES);
        for (Buffer buffer; (buffer = receives.take()) != null; ) {
            postReceive(buffer);
        }
    }

    public static Device.Datagrams createDatagrams(Device device) {
        return device.createDatagrams(QUEUE_KEY);
    }

    /** Takes the addresses of the PEs that have one. */
    public void setPeerAddresses(Map<Integer, VerbsAddress> addresses) {
        addresses.forEach(
                (pe, address) -> peers[pe] = pe != me && own.sharesFabricWith(address.port()) ? address : null);
    }

    public boolean reaches(int pe) {
        return pe >= 0 && pe < peers.length && peers[pe] != null;
    }

    PortAddress port(int pe) {
        return peer(pe).port();
    }

    /** The first packet sequence number: the same at both ends, and unknown to other jobs, even on the same queue pairs. */
    int firstPacket(int pe) {
        return derive(Math.min(me, pe), Math.max(me, pe)) & PACKET_MASK;
    }

    /** With no buffer free it sends nothing. That is like a lost datagram, and the repeat makes up for it. */
    void send(int pe, int queuePair, Stage stage) {
        Buffer buffer = sends.take();
        if (buffer != null) {
            ByteBuffer text = ByteBuffer.allocate(BYTES)
                    .putInt(me)
                    .putInt(pe)
                    .putInt(queuePair)
                    .putInt(STAGES.indexOf(stage));
            Buffers.read(text.put(signature(text.array())).array(), 0, buffer.address, BYTES);
            long id = WorkCompletion.id(WorkCompletion.DATAGRAM_SEND, 0, buffer.index);
            try {
                datagrams.send(id, port(pe), peer(pe).datagrams(), buffer.address, BYTES, (int) buffer.localKey);
            } catch (ErrnoException e) {
                buffer.release();
                throw e;
            }
        }
    }

    public void sent(long completion) {
        sends.get(WorkCompletion.number(completion)).release();
    }

    /** Handles a received datagram. Returns null unless a peer wrote it, for this PE. */
    @Nullable
    Greeting received(long completion) {
        Buffer buffer = receives.get(WorkCompletion.number(completion));
        if (WorkCompletion.status(completion) != WorkCompletion.SUCCESS) { // the queue pair is lost
            throw new IllegalStateException("a receive of the queue pair that makes connections ended with "
                    + WorkCompletion.explain(WorkCompletion.status(completion)));
        }
        byte[] bytes = new byte[BYTES];
        Buffers.write(buffer.address + Device.Datagrams.HEADER_BYTES, bytes, 0, BYTES);
        postReceive(buffer);
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int from = in.getInt();
        if (WorkCompletion.length(completion) == Device.Datagrams.HEADER_BYTES + BYTES
                && MessageDigest.isEqual(signature(bytes), Arrays.copyOfRange(bytes, TEXT_BYTES, BYTES))
                && in.getInt() == me
                && reaches(from)) {
            return new Greeting(from, in.getInt(), STAGES.get(in.getInt()));
        }
        rejected++;
        return null;
    }

    long rejected() {
        return rejected;
    }

    private VerbsAddress peer(int pe) {
        return Objects.requireNonNull(peers[pe]);
    }

    private byte[] signature(byte[] datagram) {
        mac.update(datagram, 0, TEXT_BYTES);
        return mac.doFinal();
    }

    private int derive(int a, int b) {
        return ByteBuffer.wrap(mac.doFinal(ByteBuffer.allocate(2 * Integer.BYTES)
                        .putInt(a)
                        .putInt(b)
                        .array()))
                .getInt();
    }

    private void postReceive(Buffer buffer) {
        long id = WorkCompletion.id(WorkCompletion.DATAGRAM_RECEIVE, 0, buffer.index);
        datagrams.postReceive(id, buffer.address, BUFFER_BYTES, (int) buffer.localKey);
    }
}
