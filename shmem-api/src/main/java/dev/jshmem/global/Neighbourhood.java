package dev.jshmem.global;

import dev.jshmem.Team;
import dev.jshmem.global.WantedElements.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Whom one member of a plan gives to and takes from. Making it needs much Java heap, and no collective call. */
final class Neighbourhood<J> {
    /** A member that takes elements from this one, gives it some, or both. */
    static final class Neighbour {
        final int pe;
        final int worldPe;
        final boolean gives;
        final Selection taken;
        final int inboxOffset;
        long lastSignalled;

        Neighbour(Team team, int pe, boolean gives, Request request) {
            this.pe = pe;
            this.gives = gives;
            worldPe = team.worldPe(pe);
            taken = new Selection(request.localIndices());
            inboxOffset = request.inboxOffset();
        }
    }

    /** A list of neighbours. They are few, and the JIT prepares a loop over an array at more cost than a turn has. */
    record Chain(Neighbour first, @Nullable Chain rest) {}

    final Neighbour self;

    /** Those that give nothing come last, since they may make {@code start} wait and should delay no other. */
    final List<Neighbour> others = new ArrayList<>();

    /** Room for the most elements that are packed for one member. */
    final J packed;

    /** {@code asked} has what each member wants of this one. */
    Neighbourhood(TypedCalls<?, J> calls, Member member, WantedElements wanted, List<Request> asked) {
        Team team = member.team;
        self = new Neighbour(team, member.number, true, asked.get(member.number));
        int longestPacked = self.taken.count;
        for (int step = 1; step < asked.size(); step++) {
            int pe = (member.number + step) % asked.size();
            Neighbour other = new Neighbour(team, pe, wanted.requests.get(pe).localIndices().length > 0, asked.get(pe));
            if (other.gives || other.taken.count > 0) {
                others.add(other);
                longestPacked = Math.max(longestPacked, other.taken.isOneRun() ? 0 : other.taken.count);
            }
        }
        others.sort(Comparator.comparing(other -> !other.gives));
        packed = calls.newArray(longestPacked);
    }

    @Nullable
    Chain chain(Predicate<Neighbour> included) {
        Chain chain = null;
        for (Neighbour neighbour : others.reversed()) {
            chain = included.test(neighbour) ? new Chain(neighbour, chain) : chain;
        }
        return chain;
    }
}
