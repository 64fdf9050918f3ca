package dev.jshmem.runtime.observe;

import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.IdleReport;
import dev.jshmem.runtime.collective.MessageObserver;
import dev.jshmem.runtime.collective.NonblockingCall;
import dev.jshmem.runtime.collective.PendingObserver;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.collective.TeamObserver;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Traffic;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes one team's collectives to the listener. Only the thread that is inside the team's gate changes its state. */
final class TeamProbe implements TeamObserver {
    private static final String PROTOCOL = "collective";

    private final Members members;
    private final Access defaultAccess;
    private final Listener listener;
    private final boolean detailed;
    private long calls;
    private @Nullable Blocking current;

    TeamProbe(Members members, Access defaultAccess, Listener listener, boolean detailed) {
        this.members = members;
        this.defaultAccess = defaultAccess;
        this.listener = listener;
        this.detailed = detailed;
    }

    @Override
    public void entered(Call call, long what, long count, long where, @Nullable View source) {
        if (call.impliesQuiet()) {
            defaultAccess.impliedQuiet();
        }
        Blocking entered = describe(call.method(), call, what, count, where, source);
        listener.blocking(entered);
        current = entered;
    }

    @Override
    public PendingObserver starting(NonblockingCall call) {
        View source = call.arguments() instanceof NonblockingCall.SymmetricArguments arrays ? arrays.source() : null;
        Blocking.Collective collective =
                describe(call.call().nonblockingMethod(), call.call(), call.what(), call.count(), call.where(), source);
        return PendingProbe.start(listener, collective, call, detailed);
    }

    @Override
    public void exited() {
        Blocking ended = current;
        current = null;
        if (ended != null) {
            listener.unblocked(ended, !members.pe.spml.health().hasFailed());
        }
    }

    @Override
    public void delivered(int member, long bytes) {
        listener.count(Traffic.COLLECTIVE, members.worldPes[member], bytes, PROTOCOL);
    }

    @Override
    public void deliveredToEach(long bytes) {
        for (int member = 0; member < members.size(); member++) {
            delivered(member, bytes);
        }
    }

    @Override
    public void delivered(View source, int member, long bytes) {
        source.allocation().counter.count(Traffic.COLLECTIVE, members.worldPes[member], bytes, PROTOCOL);
    }

    @Override
    public void deliveredToEach(View source, long bytes) {
        for (int member = 0; member < members.size(); member++) {
            delivered(source, member, bytes);
        }
    }

    @Override
    public void combined(Call call, boolean isRoot, @Nullable View source, long bytes) {
        if (call != Call.BROADCAST) {
            listener.reduced(source == null ? null : source.allocation().block, bytes);
        } else if (isRoot && source != null) {
            deliveredToEach(source, bytes);
        } else if (isRoot) {
            deliveredToEach(bytes);
        }
    }

    @Override
    public void touched(Call call, View array, long count, long stride, boolean write) {
        listener.operand(Objects.requireNonNull(array.allocation().block));
        if (detailed) {
            listener.local(
                    call.method(), stride == 1 ? array.span(0, count) : array.span(0, 1, stride, count), write, true);
        }
    }

    @Override
    public @Nullable MessageObserver messages() {
        return detailed ? new MessageProbe(members, listener) : null;
    }

    @Override
    public IdleReport idleReport(String operation) {
        return new MailboxWait(operation);
    }

    private Blocking.Collective describe(
            String operation, Call call, long what, long count, long where, @Nullable View source) {
        // The checker compares more than the members do: it tells a sync from a barrier, and compares the sources.
        Block block = source == null ? null : source.allocation().block;
        // A bad root on one member of a call on values is no mismatch, so the members alone compare those roots.
        long compared = call == Call.SYNC ? ~what : call.hasRootOfValues() ? Signature.what(call) : what;
        long[] arguments = {compared, count, where, block == null ? 0 : block.id() + 1};
        return new Blocking.Collective(
                operation,
                members.id,
                calls++,
                members.worldPes,
                members.me,
                call.order(Signature.root(what) == members.me),
                Signature.root(what),
                arguments);
    }

    private final class MailboxWait implements IdleReport {
        private final String operation;
        private @Nullable Blocking stretch;

        MailboxWait(String operation) {
            this.operation = operation;
        }

        @Override
        public void begin() {
            if (stretch == null) {
                stretch = new Blocking.Mailbox(operation, members.id, members.worldPes);
                listener.blocking(stretch);
            }
        }

        @Override
        public void end(boolean normally) {
            Blocking ended = stretch;
            stretch = null;
            if (ended != null) {
                listener.unblocked(ended, normally);
            }
        }
    }
}
