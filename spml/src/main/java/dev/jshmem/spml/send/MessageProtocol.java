package dev.jshmem.spml.send;

import dev.jshmem.spml.memory.RegionTable;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.peers.Links;
import dev.jshmem.spml.progress.Progress;

/** The parts of one PE's send protocol. They are made before the links open, since a transport needs the server. */
public record MessageProtocol(
        Sender sender, Server server, Requests requests, Flusher flusher, Notices notices, SendCounters counters) {
    public static MessageProtocol create(Links links, Health health, Progress progress, RegionTable regions) {
        SendCounters counters = new SendCounters();
        Requests requests = new Requests();
        Flusher flusher = new Flusher(links.size(), links, counters);
        Notices notices = new Notices(links.me(), links.size(), links, health, progress);
        health.onFailure(notices);
        Server server = new Server(links.me(), regions, links, requests, flusher, notices, health);
        return new MessageProtocol(new Sender(links, counters), server, requests, flusher, notices, counters);
    }
}
