/**
 * A PE's link to whatever started its job: oshrun, a cluster's launcher, an embedded job or nothing. It gives the PE
 * its number, exchanges addresses and ends the job.
 *
 * <p>One thread at a time joins, exchanges and leaves. Any thread may end the job. Under oshrun a heartbeat thread
 * shares the connection, and under any launcher a shutdown hook reports an exit between init and finalize.
 */
package dev.jshmem.bootstrap;
