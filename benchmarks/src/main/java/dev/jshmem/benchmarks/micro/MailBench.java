package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.ValueMailbox;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Sends records of primitives to random PEs through a value mailbox. With the argument {@value CallsBench#OTHER_WAY}, their
 * components go as words, and no record is made at either end. A row's size is that of a record, and its figure is for
 * one. The other arguments are rows, as for {@link ShmemBench}.
 */
public final class MailBench {
    public static final int UPDATE_BYTES = 16;
    public static final int PARTICLE_BYTES = 28;

    private static final int RECORDS = 1 << 18;
    private static final int BINS = 1 << 10;

    private record Update(long index, long amount) {}

    private record Particle(long id, double x, double y, float mass) {}

    private final Shmem shmem;
    private final int[] pes;
    private final long[] bins = new long[BINS];

    // For each sender, the words so far of the record that is arriving, and their number.
    private final long[] words;
    private final int[] arrived;

    private long turns;

    private MailBench(Shmem shmem) {
        this.shmem = shmem;
        pes = new SplittableRandom(shmem.myPe()).ints(RECORDS, 0, shmem.nPes()).toArray();
        words = new long[4 * shmem.nPes()];
        arrived = new int[shmem.nPes()];
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean byHand = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> {
            Meter meter = new Meter(new ShmemCrew(shmem), rows);
            if (meter.isChosen("mail_records", UPDATE_BYTES)) {
                MailBench bench = new MailBench(shmem);
                Loop loop = bench.checked(byHand ? bench.updatesByHand() : bench.updates(), 3);
                meter.measure("mail_records", UPDATE_BYTES, Who.TOGETHER, RECORDS, Unit.NS, loop);
            }
            if (meter.isChosen("mail_records", PARTICLE_BYTES)) {
                MailBench bench = new MailBench(shmem);
                Loop loop = bench.checked(byHand ? bench.particlesByHand() : bench.particles(), 2);
                meter.measure("mail_records", PARTICLE_BYTES, Who.TOGETHER, RECORDS, Unit.NS, loop);
            }
        });
    }

    private Runnable updates() {
        ValueMailbox<Update> mailbox =
                shmem.world().createMailbox(Codec.of(Update.class), (update, _) -> add(update.index, update.amount));
        return () -> {
            for (int i = 0; i < RECORDS; i++) {
                mailbox.send(new Update(i, 3), pes[i]);
            }
            mailbox.finish();
        };
    }

    private Runnable updatesByHand() {
        Mailbox mailbox = shmem.world().createMailbox((word, sender) -> {
            if ((arrived[sender]++ & 1) == 0) {
                words[sender] = word;
            } else {
                add(words[sender], word);
            }
        });
        return () -> {
            for (int i = 0; i < RECORDS; i++) {
                mailbox.send(i, pes[i]);
                mailbox.send(3, pes[i]);
            }
            mailbox.finish();
        };
    }

    private Runnable particles() {
        ValueMailbox<Particle> mailbox =
                shmem.world().createMailbox(Codec.of(Particle.class), (p, _) -> deposit(p.id, p.x, p.y, p.mass));
        return () -> {
            for (int i = 0; i < RECORDS; i++) {
                mailbox.send(new Particle(i, i + 1.0, i, 2), pes[i]);
            }
            mailbox.finish();
        };
    }

    private Runnable particlesByHand() {
        Mailbox mailbox = shmem.world().createMailbox((word, sender) -> {
            int place = arrived[sender]++ & 3;
            int first = 4 * sender;
            if (place < 3) {
                words[first + place] = word;
            } else {
                deposit(
                        words[first],
                        Double.longBitsToDouble(words[first + 1]),
                        Double.longBitsToDouble(words[first + 2]),
                        Float.intBitsToFloat((int) word));
            }
        });
        return () -> {
            for (int i = 0; i < RECORDS; i++) {
                int pe = pes[i];
                mailbox.send(i, pe);
                mailbox.send(Double.doubleToRawLongBits(i + 1.0), pe);
                mailbox.send(Double.doubleToRawLongBits(i), pe);
                mailbox.send(Float.floatToRawIntBits(2), pe);
            }
            mailbox.finish();
        };
    }

    private void deposit(long id, double x, double y, float mass) {
        add(id, (long) ((x - y) * mass));
    }

    private void add(long index, long amount) {
        bins[(int) index & (BINS - 1)] += amount;
    }

    private Loop checked(Runnable round, int amount) {
        Loop loop = n -> {
            for (int i = 0; i < n; i++, turns++) {
                round.run();
            }
        };
        return loop.verifiedBy(() -> {
            long[] totals = bins.clone();
            shmem.world().reduce(Reduction.SUM, totals);
            for (long total : totals) {
                check("mail_records", turns * shmem.nPes() * amount * (RECORDS / BINS), total);
            }
        });
    }
}
