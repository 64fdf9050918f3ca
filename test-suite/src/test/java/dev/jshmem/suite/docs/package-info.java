/**
 * Tests that keep the manual true: its snippets run, and what it names exists.
 */
package dev.jshmem.suite.docs;
