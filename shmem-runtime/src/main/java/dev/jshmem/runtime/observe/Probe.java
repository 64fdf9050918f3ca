package dev.jshmem.runtime.observe;

import dev.jshmem.Phase;
import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.ObservedAccess;
import dev.jshmem.runtime.access.PlainAccess;
import dev.jshmem.runtime.access.TransferReports;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.TeamObserver;
import dev.jshmem.runtime.memory.MemoryObserver;
import dev.jshmem.runtime.team.Observers;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.tool.Listener;

/** The observers of a PE on which tools run. They all report to one listener. */
final class Probe implements Observers {
    private final PeState pe;
    private final Tools host;
    private final Listener listener;
    private final TransferReports reports;

    Probe(PeState pe, Tools host, Listener listener) {
        this.pe = pe;
        this.host = host;
        this.listener = listener;
        reports = new TransferReports(pe.spml, listener);
    }

    @Override
    public Access access(Channel channel, int id, boolean coversStores) {
        return new ObservedAccess(new PlainAccess(channel), pe, reports, id, coversStores);
    }

    @Override
    public TeamObserver team(Members members, Access defaultAccess) {
        return new TeamProbe(members, defaultAccess, listener, reports.detailed);
    }

    @Override
    public MemoryObserver memory(Access defaultAccess) {
        return new MemoryProbe(defaultAccess, reports);
    }

    @Override
    public void pcontrol(int level) {
        listener.pcontrol(level);
    }

    @Override
    public Phase phase(String name) {
        return listener.phase(name);
    }

    @Override
    public int exiting(int status) {
        return listener.exiting(status);
    }

    @Override
    public void finish() {
        try {
            listener.finish();
        } finally {
            host.meetAfterFinish();
        }
    }

    @Override
    public void failing(Throwable cause) {
        listener.failing(cause);
    }

    @Override
    public void detach() {
        listener.detach();
        host.end();
    }
}
