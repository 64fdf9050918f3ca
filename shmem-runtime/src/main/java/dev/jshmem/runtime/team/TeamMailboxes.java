package dev.jshmem.runtime.team;

import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Team;
import dev.jshmem.ValueMailbox;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.mailbox.PacketRings;
import java.util.Objects;

/** Makes a team's mailboxes. Each gets a team of its own with the same members, whose block also holds its rings. */
record TeamMailboxes(Teams teams, RuntimeTeam team) {
    // The kinds, which the members compare as the call's count.
    private static final long WORDS = 0;
    private static final long VALUES = 1;

    Mailbox create(Mailbox.Handler handler) {
        Objects.requireNonNull(handler, "handler");
        RuntimeTeam own = createOwnTeam(WORDS, 0);
        return teams.mailboxes.open(own.gate, own.block.collectives().channel(), own::close, handler);
    }

    <V> ValueMailbox<V> create(Codec<V> codec, ValueMailbox.Handler<V> handler) {
        RuntimeCodec<V> ours = RuntimeCodec.cast(codec, team.members().pe.mistakes, Call.CREATE_MAILBOX.method());
        Objects.requireNonNull(handler, "handler");
        RuntimeTeam own = createOwnTeam(VALUES, ours.shape());
        return teams.mailboxes.open(own.gate, own.block.collectives().channel(), own::close, ours, handler);
    }

    private RuntimeTeam createOwnTeam(long kind, long shape) {
        team.gate.enter(Call.CREATE_MAILBOX, Signature.what(Call.CREATE_MAILBOX), kind, shape);
        try {
            int size = team.members().size();
            return teams.create(
                    Call.CREATE_MAILBOX,
                    team,
                    TeamSplits.progression(0, 1, size),
                    Team.Config.DEFAULT,
                    "a mailbox of " + team,
                    PacketRings.bytes(size));
        } finally {
            team.gate.exit();
        }
    }
}
