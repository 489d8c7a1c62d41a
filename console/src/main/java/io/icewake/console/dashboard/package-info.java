/** The dashboard's server. Its pages are in the resources, under ui. */
@NullMarked
package io.icewake.console.dashboard;

import org.jspecify.annotations.NullMarked;
