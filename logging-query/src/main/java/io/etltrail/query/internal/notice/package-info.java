/**
 * Finds incidents in the store, and notifies each receiver of them once. It depends on {@code analysis} for the health
 * of jobs, and writes only its own two tables.
 */
@NullMarked
package io.etltrail.query.internal.notice;

import org.jspecify.annotations.NullMarked;
