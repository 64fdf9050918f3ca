package dev.jshmem.runtime.observe;

import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.MessageObserver;
import dev.jshmem.tool.Listener;

/** Numbers one mailbox's messages for the listener. They arrive in order, so both ends count alike. */
final class MessageProbe implements MessageObserver {
    private final Members members;
    private final Listener listener;
    private final long[] sent;
    private final long[] received;
    private boolean inHandler;

    MessageProbe(Members members, Listener listener) {
        this.members = members;
        this.listener = listener;
        sent = new long[members.size()];
        received = new long[members.size()];
    }

    @Override
    public void sending(int member) {
        listener.sending(members.id, members.worldPes[member], sent[member]++);
    }

    @Override
    public void handlersStarting() {
        listener.handlersStarting();
    }

    @Override
    public void handling(int sender) {
        inHandler = true;
        listener.handling(members.id, members.worldPes[sender], received[sender]++);
    }

    @Override
    public void handled() {
        inHandler = false;
    }

    @Override
    public void failed(int sender) {
        received[sender] += inHandler ? 0 : 1;
        inHandler = false;
    }

    @Override
    public void handlersEnded() {
        listener.handlersEnded();
    }
}
