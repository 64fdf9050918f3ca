package dev.jshmem.tools.profile.data;

/**
 * One entry of the timeline: a phase, a wait or a pause, or several short ones of one name that lie close together. It is
 * mutable, so that recording allocates nothing.
 */
public final class Stretch {
    public static final int NO_PEER = -1;
    public static final long NO_BARRIER = 0;

    public String name = "";
    public long start;
    public long end;

    /** How much of the time between its start and its end it takes. Only a merged one takes less than all. */
    public long nanos;

    public long count;

    /** One of the {@link SiteKeys}, or empty. */
    public String site = "";

    /** The target of a transfer. */
    public int peer;

    /** As in a {@link BarrierTimes.Sample}. */
    public long barrier;

    /** Makes it one event, of which only the name is known. */
    public Stretch set(String newName, long newStart, long newEnd) {
        name = newName;
        start = newStart;
        end = newEnd;
        nanos = newEnd - newStart;
        count = 1;
        site = "";
        peer = NO_PEER;
        barrier = NO_BARRIER;
        return this;
    }

    public Stretch set(Stretch other) {
        set(other.name, other.start, other.end);
        nanos = other.nanos;
        count = other.count;
        site = other.site;
        peer = other.peer;
        barrier = other.barrier;
        return this;
    }

    /** Takes in one that starts no earlier. It keeps only what holds for both. */
    public void merge(Stretch later) {
        end = Math.max(end, later.end);
        nanos += later.nanos;
        count += later.count;
        site = site.equals(later.site) ? site : "";
        peer = peer == later.peer ? peer : NO_PEER;
        barrier = NO_BARRIER;
    }

    void write(ProfileWriter out) {
        out.text(name).number(start).number(end).number(nanos).number(count);
        out.text(site).number(peer).number(barrier);
    }

    static Stretch read(ProfileReader in) {
        Stretch stretch = new Stretch().set(in.text(), in.number(), in.number());
        stretch.nanos = in.number();
        stretch.count = in.number();
        stretch.site = in.text();
        stretch.peer = in.smallNumber();
        stretch.barrier = in.number();
        return stretch;
    }
}
