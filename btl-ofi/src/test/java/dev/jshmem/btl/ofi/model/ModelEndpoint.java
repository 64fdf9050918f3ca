package dev.jshmem.btl.ofi.model;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EAGAIN;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EAVAIL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RECV;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.model.ModelLibfabric.NETWORK;
import static dev.jshmem.btl.ofi.model.ModelLibfabric.require;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.ofi.fabric.FabricAbi;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.KernelConstants;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * An endpoint with its domain and its completion queue. Nothing moves unless it is polled: a request leaves in a poll of its
 * origin, and takes effect in polls of its target. Posts are refused at random, and everything that may be reordered is.
 *
 * <p>The public methods are a test's hold on one PE. {@link ModelLibfabric#NETWORK} guards it all.
 */
public final class ModelEndpoint {
    static final int QUEUE_DEPTH = 24;
    static final int RECEIVES = 8;
    private static final int FI_ETRUNC = 265;
    private static final long CONTEXT_BYTES = FabricAbi.CONTEXT.byteSize();

    final ModelProvider provider;
    final ModelRegions regions;
    final List<ModelEndpoint> addresses = new ArrayList<>();
    final String adapter;
    int waitDescriptor = -1;
    boolean enabled;

    private final Random random = new Random();
    private final MemorySegment word = Arena.ofAuto().allocate(Long.BYTES, Long.BYTES);
    private final Set<Long> contexts = new HashSet<>();
    private final List<ModelOperation> leaving = new ArrayList<>();
    private final List<ModelOperation> arrived = new ArrayList<>();
    private final List<ModelOperation> completed = new ArrayList<>();
    private final Deque<ModelOperation> receives = new ArrayDeque<>();
    private final Deque<byte[]> unexpected = new ArrayDeque<>();
    private int underWay;
    private boolean waiting;
    private boolean paused;
    private boolean stallsTransfers;
    private int sendsToLose;
    private int mostUnexpected;

    ModelEndpoint(ModelProvider provider, String adapter) {
        this.provider = provider;
        this.adapter = adapter;
        regions = new ModelRegions(provider);
    }

    /** While it is paused, its polls find nothing and move nothing, as if its process were stopped or dead. */
    public void setPaused(boolean value) {
        change(() -> paused = value);
    }

    /** While this is set, the writes and reads that peers make here stop half done. */
    public void setStallingTransfers(boolean value) {
        change(() -> stallsTransfers = value);
    }

    public boolean hasHalfDoneTransfer() {
        synchronized (NETWORK) {
            return arrived.stream().anyMatch(ModelOperation::isHalfDone);
        }
    }

    /** Its next send completes, and never arrives. A provider with connections does that when one breaks. */
    public void loseNextSend() {
        change(() -> sendsToLose++);
    }

    /** A packet from outside the job. */
    public void receiveFromStranger(byte[] packet) {
        change(() -> unexpected.add(packet));
    }

    /** The most packets that it has had to keep because no receive was posted, or because it was paused. */
    public int mostPacketsWaiting() {
        synchronized (NETWORK) {
            return mostUnexpected;
        }
    }

    long post(ModelOperation operation, long peer) {
        require(enabled, "a post to an endpoint that is not enabled");
        require(operation.bytes <= provider.maxMessageBytes, operation.bytes + " bytes are over max_msg_size");
        boolean receive = operation.kind == FI_RECV;
        if ((receive ? receives.size() == RECEIVES : underWay == QUEUE_DEPTH) || random.nextInt(8) == 0) {
            return -FI_EAGAIN;
        }
        if (operation.data == null) {
            regions.checkLocal(operation.descriptor, operation.address, operation.bytes, operation.kind);
            require(operation.context != 0 && contexts.add(operation.context), "a context is missing, or in use");
            Memory.ALL.asSlice(operation.context, CONTEXT_BYTES).fill((byte) operation.context);
        }
        if (receive) {
            receives.add(operation);
        } else {
            operation.target = addresses.get((int) peer);
            leaving.add(operation);
            underWay++;
        }
        return 0; // and no event: it is the caller who must poll now
    }

    long read(long entries, long most) {
        if (paused) {
            return -FI_EAGAIN;
        }
        sendSome();
        serveSome();
        matchReceives();
        int count = 0;
        for (; count < most && !completed.isEmpty(); count++) {
            int index = pick(completed);
            if (completed.get(index).error != 0) {
                completed.addFirst(completed.remove(index));
                return count > 0 ? count : -FI_EAVAIL;
            }
            ModelOperation operation = retire(completed.remove(index));
            new Struct(FabricAbi.COMPLETION, entries + count * FabricAbi.COMPLETION.byteSize())
                    .set("op_context", operation.context)
                    .set("len", operation.kind == FI_RECV ? operation.bytes : -1);
        }
        return count > 0 ? count : -FI_EAGAIN;
    }

    long readError(Struct entry) {
        require(entry.get("err_data_size") == 0, "the error entry was not cleared");
        ModelOperation operation = retire(completed.removeFirst());
        entry.set("op_context", operation.context).set("err", operation.error);
        return 1;
    }

    long tryWait() {
        require(waitDescriptor >= 0, "fi_trywait on a queue without a descriptor");
        boolean blocked = stallsTransfers && arrived.stream().allMatch(ModelOperation::isHalfDone);
        boolean idle = leaving.isEmpty()
                && (arrived.isEmpty() || blocked)
                && completed.isEmpty()
                && (unexpected.isEmpty() || receives.isEmpty());
        Syscall.READ.call(waitDescriptor, word.address(), Long.BYTES);
        waiting = idle || paused;
        return waiting ? 0 : -FI_EAGAIN;
    }

    void openWaitDescriptor() {
        waitDescriptor = (int) Syscall.EVENTFD2.call(0, KernelConstants.O_NONBLOCK | KernelConstants.O_CLOEXEC, 0);
    }

    /** Whether a request still uses this region's memory through its descriptor. */
    boolean uses(ModelRegions.Region region) {
        long descriptor = region.struct.get("mem_desc");
        return enabled
                && (receives.stream().anyMatch(operation -> operation.descriptor == descriptor)
                        || leaving.stream().anyMatch(operation -> operation.descriptor == descriptor));
    }

    void closeQueue() {
        Syscall.CLOSE.call(waitDescriptor, 0, 0);
        waitDescriptor = -1;
    }

    private void sendSome() {
        for (int left = random.nextInt(5); left > 0 && !leaving.isEmpty(); left--) {
            ModelOperation operation = leaving.remove(pick(leaving));
            if (operation.data == null) {
                operation.takeData();
            }
            ModelEndpoint target = operation.target;
            boolean lost = operation.isSend() && sendsToLose > 0;
            sendsToLose -= lost ? 1 : 0;
            if (!lost && target.enabled && target.addresses.contains(this) && reaches(target)) {
                target.arrived.add(operation);
                long packets =
                        target.arrived.stream().filter(ModelOperation::isSend).count();
                target.mostUnexpected = Math.max(target.mostUnexpected, target.unexpected.size() + (int) packets);
                target.signal();
            }
            if (operation.kind != FI_READ && !operation.completesOnDelivery) {
                complete(operation);
            }
        }
    }

    /** An adapter whose name ends in "-rail" leads only to others of its name. */
    private boolean reaches(ModelEndpoint target) {
        return adapter.equals(target.adapter) || !(adapter.endsWith("-rail") || target.adapter.endsWith("-rail"));
    }

    /** Sends go first where they may, to pass the writes before them. */
    private void serveSome() {
        for (int left = random.nextInt(5); left > 0 && !arrived.isEmpty(); left--) {
            int index = pick(arrived);
            for (int tries = 0; tries < 3 && !arrived.get(index).isSend(); tries++) {
                index = pick(arrived);
            }
            ModelOperation operation = arrived.get(index);
            if (operation.isSend()) {
                unexpected.add(arrived.remove(index).data);
            } else if (!(stallsTransfers && operation.isHalfDone())
                    && operation.moveHalf(regions, provider.checksKeysThroughout())) {
                arrived.remove(index);
                if (operation.kind == FI_READ || operation.completesOnDelivery) {
                    operation.origin.complete(operation);
                }
            }
        }
    }

    private void matchReceives() {
        while (!unexpected.isEmpty() && !receives.isEmpty()) {
            ModelOperation receive = receives.remove();
            receive.data = unexpected.remove();
            receive.error = receive.data.length > receive.bytes ? FI_ETRUNC : 0;
            receive.bytes = Math.min(receive.bytes, receive.data.length);
            completed.add(receive);
        }
    }

    private void complete(ModelOperation operation) {
        underWay--;
        if (operation.context != 0) {
            completed.add(operation);
            signal();
        }
    }

    private ModelOperation retire(ModelOperation operation) {
        contexts.remove(operation.context);
        for (long at = 0; at < CONTEXT_BYTES; at++) {
            require((byte) Memory.get(1, operation.context + at) == (byte) operation.context, "a context was changed");
        }
        if (operation.kind != FI_SEND && operation.error != Errno.EACCES) {
            regions.checkLocal(operation.descriptor, operation.address, operation.bytes, operation.kind);
        }
        if (operation.error == 0 && (operation.kind == FI_READ || operation.kind == FI_RECV)) {
            operation.giveData();
        }
        return operation;
    }

    /** Where sends keep their order, their completions still need not, so the model shuffles both. */
    private int pick(List<ModelOperation> operations) {
        return provider.keepsAllOrder() ? 0 : random.nextInt(operations.size());
    }

    private void change(Runnable change) {
        synchronized (NETWORK) {
            change.run();
            signal();
        }
    }

    /** Only one event for each successful {@code fi_trywait}. */
    private void signal() {
        if (waiting) {
            waiting = false;
            Memory.setLong(word.address(), 1);
            Syscall.WRITE.call(waitDescriptor, word.address(), Long.BYTES);
        }
    }
}
