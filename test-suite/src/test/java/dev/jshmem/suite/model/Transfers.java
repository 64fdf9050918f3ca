package dev.jshmem.suite.model;

import dev.jshmem.SignalOp;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Access;
import dev.jshmem.suite.model.Schedule.Channel;
import dev.jshmem.suite.model.Schedule.Mode;
import dev.jshmem.suite.model.Schedule.Range;
import java.util.ArrayList;
import java.util.List;

/** The steps that put and get. Each form is a case of copying blocks that lie a stride apart. */
final class Transfers {
    private final Model model;
    private final Channel channel;
    private final int origin;
    private final int target;
    private final boolean strided;
    private final int blockLength;
    private final int blocks;
    private final int stride;
    private final int localStride;
    private final Range remote;
    private Access remoteAccess;

    private Transfers(Model model, boolean strided, int count) {
        this.model = model;
        this.strided = strided;
        channel = model.oneOf(model.channels);
        origin = model.oneOf(channel.team().members());
        target = model.oneOf(channel.team().members());
        blockLength = !strided ? count : model.coin() ? 1 : 1 + model.below(1 + count / 2);
        blocks = strided ? count / blockLength : 1;
        stride = blockLength + model.below(3);
        localStride = blockLength + model.below(3);
        remote = model.range(span(stride));
    }

    static void put(Model model) {
        new Transfers(model, false, model.count())
                .emit(model.coin() ? "put" : "putNbi")
                .maybeVerify();
    }

    static void get(Model model) {
        new Transfers(model, false, model.count()).emit(model.coin() ? "getInto" : "getIntoNbi");
    }

    static void putBlocks(Model model) {
        Transfers put = new Transfers(model, true, model.count());
        put.emit(put.blockLength == 1 ? "putStrided" : "putBlocks").maybeVerify();
    }

    static void getBlocks(Model model) {
        Transfers get = new Transfers(model, true, model.count());
        get.emit(get.blockLength == 1 ? "getStridedInto" : "getBlocksInto");
    }

    static void putSignal(Model model) {
        Transfers put = new Transfers(model, false, model.count());
        int flag = model.schedule.newFlag();
        long value = 1L + model.below(1000);
        SignalOp op = model.oneOf(List.of(SignalOp.values()));
        put.emit(model.coin() ? "putSignal" : "putSignalNbi", Handle.FLAGS, flag, value, op);
        model.schedule.await(put.target, flag, value);
        put.remoteAccess.arrivedAtOwner();
        model.verify(put.target, put.remote);
    }

    static void element(Model model) {
        Transfers one = new Transfers(model, false, 1);
        boolean puts = model.coin();
        model.schedule.admit(List.of(one.access(one.target, one.remote, puts ? Mode.UPDATE : Mode.READ, puts)));
        one.noteExactAccess(puts);
        byte[] data = puts ? model.noise(1) : model.read(one.target, one.remote);
        Object value = model.type.box(model.type.get(data, 0));
        Object array = model.whole(one.remote.array()).on(one.channel.handle());
        if (puts) {
            model.write(one.target, one.remote, data);
            model.schedule.call(one.origin, array, "put", one.remote.index(), value, one.channel.number(one.target));
            one.maybeVerify();
        } else {
            model.schedule.ask(one.origin, value, array, "get", one.remote.index(), one.channel.number(one.target));
        }
    }

    private Transfers emit(String method, Object... signal) {
        boolean puts = method.startsWith("put");
        boolean nonblocking = method.endsWith("Nbi");
        boolean symmetric = model.below(3) == 0;
        Buffer.Kind kind = model.coin() ? Buffer.Kind.ARRAY : model.oneOf(List.of(Buffer.Kind.values()));
        boolean ranged = model.coin() && (symmetric ? !strided : kind == Buffer.Kind.ARRAY);
        int offset = ranged ? model.below(4) : 0;
        int localLength = offset + span(localStride) + (ranged ? model.below(3) : 0);
        Range local = symmetric ? model.range(localLength, remote) : null;

        remoteAccess = access(target, remote, puts ? Mode.UPDATE : Mode.READ, puts || nonblocking);
        model.schedule.admit(
                symmetric
                        ? List.of(remoteAccess, access(origin, local, puts ? Mode.READ : Mode.WRITE, nonblocking))
                        : List.of(remoteAccess));

        if (!strided) {
            noteExactAccess(puts && signal.length == 0);
        }
        byte[] before = symmetric ? model.read(origin, local) : model.noise(localLength);
        byte[] near = before.clone();
        byte[] far = model.read(target, remote);
        int width = model.type.width;
        for (int block = 0; block < blocks; block++) {
            int nearAt = (offset + block * localStride) * width;
            int farAt = block * stride * width;
            if (puts) {
                System.arraycopy(near, nearAt, far, farAt, blockLength * width);
            } else {
                System.arraycopy(far, farAt, near, nearAt, blockLength * width);
            }
        }
        model.write(target, remote, far);
        if (symmetric) {
            model.write(origin, local, near);
        }

        // Through a slice that fits exactly, or through the whole array.
        Range view = model.coin() ? remote : model.whole(remote.array());
        List<Object> arguments = new ArrayList<>(List.of(remote.index() - view.index()));
        addIf(strided, arguments, stride);
        arguments.add(symmetric ? local.view() : new Buffer(kind, before, near));
        addIf(ranged, arguments, offset);
        addIf(strided, arguments, localStride);
        addIf(strided ? blockLength > 1 : ranged, arguments, blockLength);
        addIf(strided, arguments, blocks);
        arguments.addAll(List.of(signal));
        arguments.add(channel.number(target));
        model.schedule.call(origin, view.on(channel.handle()), method, arguments.toArray());
        if (symmetric && !puts && model.coin()) {
            model.verifyAround(origin, local);
        }
        return this;
    }

    private void noteExactAccess(boolean plainPut) {
        if (plainPut) {
            model.schedule.necessity.put(origin, channel, target, remote);
        } else {
            model.schedule.necessity.touched(target, remote);
        }
    }

    private void maybeVerify() {
        if (model.coin()) {
            model.verifyAround(target, remote);
        }
    }

    private Access access(int owner, Range range, Mode mode, boolean needsQuiet) {
        return new Access(origin, owner, range, mode).via(channel, target, needsQuiet);
    }

    private int span(int step) {
        return blocks == 0 ? 0 : (blocks - 1) * step + blockLength;
    }

    private static void addIf(boolean wanted, List<Object> arguments, int argument) {
        if (wanted) {
            arguments.add(argument);
        }
    }
}
