/**
 * Starts and ends PEs: the provider that the API finds, the nesting of init and close, embedded jobs, and the watch on
 * failures and long waits. No other package imports this one.
 *
 * <p>Each PE has a {@code Lifecycle}, whose lock serializes its init and close. The watches run on threads of their own.
 */
package dev.jshmem.runtime.job;
