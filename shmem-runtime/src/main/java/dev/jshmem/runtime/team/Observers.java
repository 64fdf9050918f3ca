package dev.jshmem.runtime.team;

import dev.jshmem.Phase;
import dev.jshmem.runtime.access.Access;
import dev.jshmem.runtime.access.PlainAccess;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.TeamObserver;
import dev.jshmem.runtime.memory.MemoryObserver;
import dev.jshmem.spml.channel.Channel;

/**
 * Gives a PE's contexts, teams and allocations their observers. A PE chooses one at its init: {@link #NONE}, or one
 * that reports to tools. No other code asks whether a tool runs.
 */
public interface Observers {
    Observers NONE = new Observers() {};

    /** For the context with this {@code id}. It {@code coversStores} unless it was made with NOSTORE. */
    default Access access(Channel channel, int id, boolean coversStores) {
        return new PlainAccess(channel);
    }

    /** {@code defaultAccess} is the default context's, which some collectives quiet. */
    default TeamObserver team(Members members, Access defaultAccess) {
        return TeamObserver.NONE;
    }

    /** {@code defaultAccess} is the default context's, which an unlock quiets. */
    default MemoryObserver memory(Access defaultAccess) {
        return MemoryObserver.NONE;
    }

    default void pcontrol(int level) {}

    default Phase phase(String name) {
        return () -> {};
    }

    /** Before a global exit. Returns the status to exit with. */
    default int exiting(int status) {
        return status;
    }

    /** Collective, once every PE has entered its finalize. It throws what a tool has to say against the program. */
    default void finish() {}

    /** The job ends without a finalize. Any thread may say so, and more than once. */
    default void failing(Throwable cause) {}

    /** Last of all, also when the job has failed. */
    default void detach() {}
}
