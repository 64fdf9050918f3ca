package dev.jshmem.runtime.access;

import dev.jshmem.Team;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.spml.Spml;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A team's open contexts on this PE. They end with the team. Any thread may use it. */
public final class TeamContexts {
    final Members members;
    /** Where each member's heap can be loaded and stored, or 0. */
    final long[] heapBases;

    private final @Nullable Team team;
    private final ContextIds ids;
    private final Set<RuntimeContext> open = new HashSet<>();

    /** {@code team} is null for the tools' contexts, which no program gets hold of. */
    public TeamContexts(Members members, @Nullable Team team, ContextIds ids) {
        this.members = members;
        this.team = team;
        this.ids = ids;
        Spml spml = members.pe.spml;
        heapBases = new long[members.size()];
        for (int member = 0; member < heapBases.length; member++) {
            heapBases[member] = spml.routes().shortcut(spml.memory().heapRegion(), 0, members.worldPes[member]);
        }
    }

    /** Makes a context, which gives its {@code id} back when it ends. */
    public synchronized RuntimeContext add(Access access, int id) {
        members.checkOpen("createContext");
        RuntimeContext context = new RuntimeContext(this, access, id);
        open.add(context);
        return context;
    }

    public void completeAll() {
        for (RuntimeContext context : snapshot()) {
            context.access.impliedQuiet();
            context.access.channel().complete();
        }
    }

    public void endAll() {
        for (RuntimeContext context : snapshot()) {
            end(context);
        }
    }

    synchronized void end(RuntimeContext context) {
        if (open.remove(context)) {
            context.end();
            context.access.channel().close();
            ids.release(context.id);
        }
    }

    Team team() {
        return Objects.requireNonNull(team);
    }

    private synchronized List<RuntimeContext> snapshot() {
        return List.copyOf(open);
    }
}
