package dev.jshmem.runtime.team;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Team;
import dev.jshmem.Team.Config;
import dev.jshmem.Team.Grid;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.Signature;
import java.util.Objects;
import java.util.Optional;

/** The collectives that split new teams off a team: they check the arguments and choose the members. */
record TeamSplits(Teams teams, RuntimeTeam team) {
    Optional<Team> strided(int start, int stride, int size, Config childConfig) {
        Objects.requireNonNull(childConfig, "config");
        Members members = team.members();
        int me = members.me;
        Call call = Call.SPLIT_STRIDED;
        Collectives collectives = team.gate.enter(call, Signature.what(call), size, Signature.where(0, start, stride));
        try {
            collectives.meet(); // from here on all have the same arguments, so all throw or none
            long last = start + (size - 1L) * stride;
            if (size < 1
                    || (stride == 0 && size > 1)
                    || Math.min(start, last) < 0
                    || Math.max(start, last) >= members.size()) {
                throw members.pe.mistakes.argument(
                        call.method(),
                        "start " + start + ", stride " + stride + " and size " + size
                                + " do not name distinct members of a team of " + members.size()
                                + ". Keep them within 0 to "
                                + (members.size() - 1) + ".");
            }
            int steps = stride == 0 ? 0 : (me - start) / stride;
            boolean inside = steps >= 0 && steps < size && start + steps * stride == me;
            if (!inside) {
                teams.createNone(call, team);
                return Optional.empty();
            }
            return Optional.of(teams.create(call, team, progression(start, stride, size), childConfig));
        } finally {
            team.gate.exit();
        }
    }

    Grid grid(int xRange, Config xConfig, Config yConfig) {
        Objects.requireNonNull(xConfig, "xConfig");
        Objects.requireNonNull(yConfig, "yConfig");
        Members members = team.members();
        int me = members.me;
        Call call = Call.SPLIT_2D;
        Collectives collectives = team.gate.enter(call, Signature.what(call), xRange, 0);
        try {
            collectives.meet();
            if (xRange < 1) {
                throw members.pe.mistakes.argument(call.method(), "xRange is " + xRange + ". Use 1 or more.");
            }
            int size = members.size();
            int width = Math.min(xRange, size);
            int x = me % width;
            int[] row = progression(me - x, 1, Math.min(width, size - (me - x)));
            int[] column = progression(x, width, Math.ceilDiv(size - x, width));
            Team rowTeam = teams.create(call, team, row, xConfig);
            try {
                return new Grid(rowTeam, teams.create(call, team, column, yConfig));
            } catch (HeapExhaustedException e) {
                rowTeam.close();
                throw e;
            }
        } finally {
            team.gate.exit();
        }
    }

    Optional<Team> byColor(int color, int key) {
        Collectives collectives = team.gate.enter(Call.SPLIT);
        try {
            long[] choices = collectives.allGather(ColorSplit.choice(color, key));
            if (color < 0) {
                teams.createNone(Call.SPLIT, team);
                return Optional.empty();
            }
            return Optional.of(teams.create(Call.SPLIT, team, ColorSplit.members(choices, color), Config.DEFAULT));
        } finally {
            team.gate.exit();
        }
    }

    static int[] progression(int start, int stride, int size) {
        int[] members = new int[size];
        for (int i = 0; i < size; i++) {
            members[i] = start + i * stride;
        }
        return members;
    }
}
