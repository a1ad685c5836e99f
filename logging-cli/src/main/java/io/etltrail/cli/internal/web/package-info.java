/**
 * The dashboard and its metrics, on the read API. Pages are models for templates that escape all text, and nothing here changes the store.
 */
@NullMarked
package io.etltrail.cli.internal.web;

import org.jspecify.annotations.NullMarked;
