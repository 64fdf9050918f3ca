package dev.jshmem.runtime.team;

import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Team;
import dev.jshmem.ValueMailbox;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.mailbox.PacketRings;
import java.util.Objects;

/** Makes a team's mailboxes. Each gets a team of its own with the same members, whose block also holds its rings. */
record TeamMailboxes(Teams teams, RuntimeTeam team) {
    Mailbox create(Mailbox.Handler handler) {
        Objects.requireNonNull(handler, "handler");
        team.gate.enter(Call.CREATE_MAILBOX);
        try {
            int size = team.members().size();
            RuntimeTeam own = teams.create(
                    Call.CREATE_MAILBOX,
                    team,
                    RuntimeTeam.progression(0, 1, size),
                    Team.Config.DEFAULT,
                    "a mailbox of " + team,
                    PacketRings.bytes(size));
            return teams.mailboxes.open(own.gate, own.block.collectives().channel(), own::close, handler);
        } finally {
            team.gate.exit();
        }
    }

    <V> ValueMailbox<V> create(Codec<V> codec, ValueMailbox.Handler<V> handler) {
        throw new UnsupportedOperationException();
    }
}
