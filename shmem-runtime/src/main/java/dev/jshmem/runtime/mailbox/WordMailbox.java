package dev.jshmem.runtime.mailbox;

import dev.jshmem.Mailbox;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.MessageObserver;

/** The mailbox whose messages are single words. */
final class WordMailbox extends RuntimeMailbox implements Mailbox {
    WordMailbox(Mailboxes all, CollectiveGate gate, PacketRings rings, Runnable closeTeam, Handler handler) {
        MessageObserver messages = gate.observer.messages();
        Handler called = messages == null
                ? handler
                : (value, sender) -> {
                    messages.handling(sender);
                    handler.receive(value, sender);
                    messages.handled();
                };
        super(all, gate, rings, closeTeam, messages, new WordReader(called, gate.members.size()), Contents.WORDS);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void send(long value, int member) {
        if (Thread.currentThread() != creator || !own.offerUnfenced(value, member)) {
            sendOtherwise(value, member);
        }
    }

    private void sendOtherwise(long value, int member) {
        if (!creator.equals(Thread.currentThread()) || !own.offer(value, member)) {
            sendSlowly(value, null, member);
        }
    }
}
