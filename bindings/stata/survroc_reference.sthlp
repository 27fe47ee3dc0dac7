{smcl}
{* Generated from the source by make generate.}{...}
{vieweralsosee "survroc" "help survroc"}{...}
{title:Title}

{phang}
{bf:survroc reference} {hline 2} The methods and options of the library behind {helpb survroc}


{marker methods}{...}
{title:Methods}

{pstd}
The default is the first that suits the outcome. Short names are in parentheses.

{pstd}
For {cmd:auc}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Cumulative/dynamic, weighted by a model of censoring. Censoring may
depend on the marker and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Cumulative/dynamic, weighted by the inverse Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:naive}}Cumulative/dynamic, leaving out rows censored before the horizon. Censoring
biases it.{p_end}
{synopt:{cmd:chambless_diao}}Cumulative/dynamic, sharing each Kaplan-Meier drop among its cases. Its
curve can leave [0, 1]. (cd3){p_end}
{synopt:{cmd:chambless_diao_recursion}}Cumulative/dynamic, by a recursion over event times. It gives
an area but no curve. (cd3_recursion){p_end}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synopt:{cmd:conditional_km}}Cumulative/dynamic, by Bayes' rule from the Kaplan-Meier curve above
each cut-off. Its curve can leave [0, 1]. (cd1){p_end}
{synopt:{cmd:expected_events}}Cumulative/dynamic, from the events expected on each side of each
cut-off. (wolf){p_end}
{synopt:{cmd:heagerty_zheng}}Incident/dynamic, with each risk set weighted by a Cox model of the
marker. (id1){p_end}
{synopt:{cmd:weighted_mean_rank}}Incident/dynamic, from the rank of each case among its controls,
averaged over nearby event times. (id2, mean_rank){p_end}
{synopt:{cmd:fractional_polynomial}}Incident/dynamic, with the logit of the AUC a fractional
polynomial in time. (id3){p_end}
{synopt:{cmd:marginal_regression}}Incident/static, by a regression over all visits. A horizon is the
time from the visit to the event. (is1, cai){p_end}
{synopt:{cmd:extended_cox}}Incident/static, with each risk set weighted by a Cox model of the marker.
(is2){p_end}
{synopt:{cmd:binary}}The classical ROC curve, for an outcome without times.{p_end}
{synoptline}

{pstd}
For {cmd:integrated_auc}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Cumulative/dynamic, weighted by a model of censoring. Censoring may
depend on the marker and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Cumulative/dynamic, weighted by the inverse Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:naive}}Cumulative/dynamic, leaving out rows censored before the horizon. Censoring
biases it.{p_end}
{synopt:{cmd:chambless_diao}}Cumulative/dynamic, sharing each Kaplan-Meier drop among its cases. Its
curve can leave [0, 1]. (cd3){p_end}
{synopt:{cmd:chambless_diao_recursion}}Cumulative/dynamic, by a recursion over event times. It gives
an area but no curve. (cd3_recursion){p_end}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synopt:{cmd:conditional_km}}Cumulative/dynamic, by Bayes' rule from the Kaplan-Meier curve above
each cut-off. Its curve can leave [0, 1]. (cd1){p_end}
{synopt:{cmd:expected_events}}Cumulative/dynamic, from the events expected on each side of each
cut-off. (wolf){p_end}
{synoptline}

{pstd}
For {cmd:roc},
{cmd:accuracy},
{cmd:sensitivity},
{cmd:specificity},
{cmd:roc_points},
{cmd:partial_auc},
{cmd:cutoff}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Cumulative/dynamic, weighted by a model of censoring. Censoring may
depend on the marker and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Cumulative/dynamic, weighted by the inverse Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:naive}}Cumulative/dynamic, leaving out rows censored before the horizon. Censoring
biases it.{p_end}
{synopt:{cmd:chambless_diao}}Cumulative/dynamic, sharing each Kaplan-Meier drop among its cases. Its
curve can leave [0, 1]. (cd3){p_end}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synopt:{cmd:conditional_km}}Cumulative/dynamic, by Bayes' rule from the Kaplan-Meier curve above
each cut-off. Its curve can leave [0, 1]. (cd1){p_end}
{synopt:{cmd:expected_events}}Cumulative/dynamic, from the events expected on each side of each
cut-off. (wolf){p_end}
{synopt:{cmd:heagerty_zheng}}Incident/dynamic, with each risk set weighted by a Cox model of the
marker. (id1){p_end}
{synopt:{cmd:marginal_regression}}Incident/static, by a regression over all visits. A horizon is the
time from the visit to the event. (is1, cai){p_end}
{synopt:{cmd:extended_cox}}Incident/static, with each risk set weighted by a Cox model of the marker.
(is2){p_end}
{synopt:{cmd:binary}}The classical ROC curve, for an outcome without times.{p_end}
{synoptline}

{pstd}
For {cmd:ppv},
{cmd:npv}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Cumulative/dynamic, weighted by a model of censoring. Censoring may
depend on the marker and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Cumulative/dynamic, weighted by the inverse Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:naive}}Cumulative/dynamic, leaving out rows censored before the horizon. Censoring
biases it.{p_end}
{synopt:{cmd:chambless_diao}}Cumulative/dynamic, sharing each Kaplan-Meier drop among its cases. Its
curve can leave [0, 1]. (cd3){p_end}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synopt:{cmd:conditional_km}}Cumulative/dynamic, by Bayes' rule from the Kaplan-Meier curve above
each cut-off. Its curve can leave [0, 1]. (cd1){p_end}
{synopt:{cmd:expected_events}}Cumulative/dynamic, from the events expected on each side of each
cut-off. (wolf){p_end}
{synopt:{cmd:binary}}The classical ROC curve, for an outcome without times.{p_end}
{synoptline}

{pstd}
For {cmd:concordance}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:harrell}}Harrell's C, over all comparable pairs. Its target depends on the
censoring.{p_end}
{synopt:{cmd:uno}}Uno's C, with pairs weighted by the inverse Kaplan-Meier curve of censoring, or by
a censoring_model.{p_end}
{synopt:{cmd:gonen_heller}}Gönen and Heller's probability, implied by the Cox model of all the
markers. With coefficient, each marker is a model of its own.{p_end}
{synopt:{cmd:heagerty_zheng}}The mean over event times of the incident/dynamic AUC from a Cox model
of the marker. (id1){p_end}
{synopt:{cmd:weighted_mean_rank}}The mean over event times of the rank of each case among its
controls. (id2, mean_rank){p_end}
{synoptline}

{pstd}
For {cmd:incident_coefficients}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:fractional_polynomial}}Incident/dynamic, with the logit of the AUC a fractional
polynomial in time. (id3){p_end}
{synopt:{cmd:marginal_regression}}The slopes of the incident/static regression over all visits, among
cases and among controls. (is1, cai){p_end}
{synoptline}

{pstd}
For {cmd:incident_sensitivity}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:weighted_mean_rank}}Incident/dynamic, from the rank of each case among its controls,
averaged over nearby event times. (id2, mean_rank){p_end}
{synoptline}

{pstd}
For {cmd:incident_comparison}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:fractional_polynomial}}Incident/dynamic, with the logit of the AUC a fractional
polynomial in time. (id3){p_end}
{synoptline}

{pstd}
For {cmd:landmark_auc}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Cumulative/dynamic, weighted by a model of censoring. Censoring may
depend on the marker and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Cumulative/dynamic, weighted by the inverse Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:naive}}Cumulative/dynamic, leaving out rows censored before the horizon. Censoring
biases it.{p_end}
{synopt:{cmd:chambless_diao}}Cumulative/dynamic, sharing each Kaplan-Meier drop among its cases. Its
curve can leave [0, 1]. (cd3){p_end}
{synopt:{cmd:chambless_diao_recursion}}Cumulative/dynamic, by a recursion over event times. It gives
an area but no curve. (cd3_recursion){p_end}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synopt:{cmd:conditional_km}}Cumulative/dynamic, by Bayes' rule from the Kaplan-Meier curve above
each cut-off. Its curve can leave [0, 1]. (cd1){p_end}
{synopt:{cmd:expected_events}}Cumulative/dynamic, from the events expected on each side of each
cut-off. (wolf){p_end}
{synopt:{cmd:extended_cox}}Incident/static, with each risk set weighted by a Cox model of the marker.
(is2){p_end}
{synoptline}

{pstd}
For {cmd:survival}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:kaplan_meier}}The product-limit estimate; with competing causes, 1 minus the
Aalen-Johansen risk.{p_end}
{synoptline}

{pstd}
For {cmd:risk}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:aalen_johansen}}The cumulative incidence; without competing causes, 1 minus the
Kaplan-Meier estimate. (kaplan_meier){p_end}
{synoptline}

{pstd}
For {cmd:censoring}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:kaplan_meier}}The product-limit estimate with censoring as the event.{p_end}
{synoptline}

{pstd}
For {cmd:log_rank}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:log_rank}}Mantel's test; with sampling weights, clusters or recurrent events, the robust
score test.{p_end}
{synoptline}

{pstd}
For {cmd:coefficients}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:cox}}Cox's proportional hazards, cause-specific with competing causes. The variance is
the inverse information, or the jackknife with sampling weights, clusters or recurrent events.{p_end}
{synopt:{cmd:aalen}}Aalen's additive hazards: the cumulative intercept and coefficients at each
horizon.{p_end}
{synopt:{cmd:logistic}}Logistic regression of a binary outcome. The variance is the inverse
information, or the jackknife with sampling weights or clusters.{p_end}
{synoptline}

{pstd}
For {cmd:predict}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:cox}}Cox's proportional hazards. With competing causes, the absolute risk from one model
of each cause.{p_end}
{synopt:{cmd:logistic}}Logistic regression of a binary outcome.{p_end}
{synoptline}

{pstd}
For {cmd:predictiveness}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:predictiveness_cox}}Cumulative/dynamic, from the risks of a Cox model of the marker,
which it trusts. (cd4, cd8_cox){p_end}
{synopt:{cmd:predictiveness_aalen}}Cumulative/dynamic, from the risks of Aalen's additive model of
the marker, which it trusts. (cd8_aalen){p_end}
{synopt:{cmd:nearest_neighbor}}Cumulative/dynamic, from the Kaplan-Meier curve among each row's
neighbours. Censoring may depend on the marker. (cd2){p_end}
{synopt:{cmd:predictiveness_km}}Cumulative/dynamic, from the predictiveness curve of Kaplan-Meier
estimates among neighbours. It equals nearest_neighbor. (cd8_km){p_end}
{synoptline}

{pstd}
For {cmd:brier},
{cmd:scaled_brier},
{cmd:discrimination_slope},
{cmd:calibration},
{cmd:calibration_curve},
{cmd:smooth_calibration},
{cmd:validate}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Given risks by the horizon, weighted by a model of censoring.
Censoring may depend on the risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Given risks by the horizon, weighted by the inverse Kaplan-Meier curve of
censoring. (cd5){p_end}
{synopt:{cmd:binary}}Given risks of an outcome without times. (pencina){p_end}
{synoptline}

{pstd}
For {cmd:integrated_brier}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Given risks by the horizon, weighted by a model of censoring.
Censoring may depend on the risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Given risks by the horizon, weighted by the inverse Kaplan-Meier curve of
censoring. (cd5){p_end}
{synoptline}

{pstd}
For {cmd:net_benefit}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Given risks by the horizon, weighted by a model of censoring.
Censoring may depend on the risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Given risks by the horizon, weighted by the inverse Kaplan-Meier curve of
censoring. (cd5){p_end}
{synopt:{cmd:binary}}Given risks of an outcome without times. (pencina){p_end}
{synopt:{cmd:kaplan_meier}}Given risks by the horizon, with the Kaplan-Meier or Aalen-Johansen risk
of those who are treated. (km){p_end}
{synoptline}

{pstd}
For {cmd:idi}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Given risks by the horizon, weighted by a model of censoring.
Censoring may depend on the risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Given risks by the horizon, weighted by the inverse Kaplan-Meier curve of
censoring. (cd5){p_end}
{synopt:{cmd:binary}}Given risks of an outcome without times. (pencina){p_end}
{synopt:{cmd:chambless}}The gain in R²(t) of the Cox model of all the markers over that of the
first, or of old_model.{p_end}
{synopt:{cmd:own_time}}Experimental: the same two models' risks at each subject's own time, compared
between events and censored rows. A horizon ends follow-up.{p_end}
{synoptline}

{pstd}
For {cmd:nri}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}Given risks by the horizon, weighted by a model of censoring.
Censoring may depend on the risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}Given risks by the horizon, weighted by the inverse Kaplan-Meier curve of
censoring. (cd5){p_end}
{synopt:{cmd:binary}}Given risks of an outcome without times. (pencina){p_end}
{synopt:{cmd:kaplan_meier}}Given risks by the horizon, with a Kaplan-Meier curve for those who move
up and for those who move down. (km){p_end}
{synoptline}

{pstd}
For {cmd:r2}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:nagelkerke}}Cox and Snell's R², divided by its largest possible value.{p_end}
{synopt:{cmd:cox_snell}}From the likelihood ratio for each observation. Censoring lowers it.{p_end}
{synopt:{cmd:oquigley_xu_stare}}From the likelihood ratio for each event.{p_end}
{synopt:{cmd:chambless}}R²(t): the variance of the model's risks by each horizon, over its largest
possible value.{p_end}
{synopt:{cmd:schemper_henderson}}The fall in the absolute error of the survival curves, with the
model standing in for censored rows.{p_end}
{synopt:{cmd:schmid}}The fall in the absolute error of the survival curves, with censoring
weights.{p_end}
{synopt:{cmd:graf}}The fall in the Brier score of the survival curves, over the event times.{p_end}
{synopt:{cmd:korn_simon}}The fall in the loss that the model itself expects.{p_end}
{synoptline}

{pstd}
For {cmd:internal_validation}{p_end}
{synoptset 28}{...}
{synoptline}
{synopt:{cmd:conditional_ipcw}}A Cox model, judged with weights from a model of censoring. Censoring
may depend on the predicted risk and on covariates. (cd6){p_end}
{synopt:{cmd:ipcw}}A Cox model, judged with weights from the Kaplan-Meier curve of censoring.
(cd5){p_end}
{synopt:{cmd:binary}}A logistic model of an outcome without times. (logistic){p_end}
{synoptline}


{marker options}{...}
{title:Options}

{pstd}
An analysis refuses those that do not apply to it. Where the text says {it:name}={it:value}, type {it:name}{cmd:(}{it:value}{cmd:)}.

{synoptset 30}{...}
{synoptline}
{synopt:{opt adjust_at(numlist)}}The values of adjust_for that the curve is for; by default their
means over the rows.{p_end}
{synopt:{opt adjust_for(varlist)}}The covariates of the marginal regression.{p_end}
{synopt:{opt bandwidth(#)}}Averages the event times closer than this to the horizon, in place of a
span. With neither, the span is cross-validated.{p_end}
{synopt:{opt baseline}}Adds the part baseline, with the baseline cumulative hazard. Default:
false.{p_end}
{synopt:{opt breaks(numlist)}}The boundaries between the categories of group_by. A value equal to a
boundary is in the upper category.{p_end}
{synopt:{opt calibration_model(choice)}}The regression behind the calibration slope and the smooth
curve. cox is customary, but gives perfect risks a slope of 1 only under proportional hazards. Takes
one of logistic, cox. Default: logistic.{p_end}
{synopt:{opt categories(numlist)}}The boundaries between the NRI's risk categories; a risk on one is
in the upper category. Without them, any change of risk is a move.{p_end}
{synopt:{opt cause(#)}}The status code of the event of interest. Other positive codes are then
competing causes.{p_end}
{synopt:{opt censored_at_horizon(choice)}}Whether a row censored exactly at the horizon is a control.
Most other packages exclude it. Takes one of control, excluded. Default: control.{p_end}
{synopt:{opt censoring_covariates(varlist)}}Columns on which censoring may depend, besides the
markers of the call.{p_end}
{synopt:{opt censoring_model(choice)}}How censoring depends on the markers and censoring_covariates:
additively on each marker's rank, by one Cox or Aalen model of all their values, or not at all. By
default it is rank, but kaplan_meier for Uno's C with no censoring option. Takes one of rank, cox,
aalen, kaplan_meier.{p_end}
{synopt:{opt censoring_weights(varlist)}}Your own weights in place of a model, one column for each
horizon: 1 over a row's probability of being uncensored just before its event or the horizon,
whichever is first. They are taken as known.{p_end}
{synopt:{opt coefficient(#)}}Fixes the marker's Cox coefficient instead of fitting it. Use 1 for a
frozen linear predictor.{p_end}
{synopt:{opt compare(choice)}}Whether a difference compares each marker with the first, or with every
earlier one. Takes one of first, all. Default: first.{p_end}
{synopt:{opt constancy}}Tests whether each estimate is the same at all the given horizons. Adds the
column p_constant and the part constancy. Default: false.{p_end}
{synopt:{opt controls(choice)}}Whether a row that has had a competing cause is a control, or is left
out. Takes one of non_cases, event_free. Default: non_cases.{p_end}
{synopt:{opt cost_ratio(#)}}Chooses the cut-off of least expected cost, when one missed case costs as
much as this many false alarms.{p_end}
{synopt:{opt covariance}}Adds the part covariance. It needs 8 bytes for each row and estimate while
it is computed. Default: false.{p_end}
{synopt:{opt cox_ties(choice)}}How Cox fits treat tied event times. Takes one of efron, breslow.
Default: efron.{p_end}
{synopt:{opt criterion(choice)}}How the cut-off is chosen. By default it is Youden's index, unless
cost_ratio, min_sensitivity or min_specificity is set. Takes one of youden, closest_corner, cost,
sensitivity, specificity.{p_end}
{synopt:{opt cutoff(numlist)}}Cut-offs, on the marker's own scale. The option cutoff_rule says which
rows are then positive.{p_end}
{synopt:{opt cutoff_rule(choice)}}Whether a row is positive when its marker is above a cut-off, or
also when it equals it. With direction=lower, read below. Takes one of above, at_or_above. Default:
above.{p_end}
{synopt:{opt direction(choice)}}Which values mean higher risk: of all the markers, or of each in
turn. Takes one of higher, lower, or one of them for each marker. Default: higher.{p_end}
{synopt:{opt effect(choice)}}The marker's Cox coefficient: one for all times, a fit to the nearest
span share of event times, or a local line through their scaled Schoenfeld residuals. That span is by
default (number of events)^(-1/5). Takes one of constant, local_cox, schoenfeld. Default:
constant.{p_end}
{synopt:{opt factors(varlist)}}The markers that enter a model as one indicator for each level but the
lowest. A marker of text always does.{p_end}
{synopt:{opt false_positive_rate(numlist)}}Values of 1 - specificity at which to give the
sensitivity. For partial_auc, the two ends of the range, or its upper end alone.{p_end}
{synopt:{opt folds(#)}}The number of folds of a cross-validation; by default 10. Clusters and
subjects stay whole.{p_end}
{synopt:{opt from(#)}}The origin: the estimate is for those event-free at this time. Delayed entry
needs it. For integrated_auc it is instead the start of the interval, by default 0.{p_end}
{synopt:{opt group_by(varlist)}}One marker or covariate whose values, or whose categories between
breaks, form groups. Each is analysed by itself, and the part pooled summarises them. For survival
curves and log_rank, the strata are the groups by default.{p_end}
{synopt:{opt groups(#)}}The number of risk groups of equal size in a calibration curve. Default:
10.{p_end}
{synopt:{opt height(#)}}The figure's height in pixels. By default it suits the width and the
legend.{p_end}
{synopt:{opt influence}}Adds the part influence, with each row's influence on each estimate. Default:
false.{p_end}
{synopt:{opt interval(choice)}}How much of the hazard at the next event time a censored row still
faces: all, half, or the share of the interval that it missed. Takes one of whole, midpoint, poisson.
Default: whole.{p_end}
{synopt:{opt isotonic(choice)}}What isotonic regression makes monotone: sensitivity and specificity,
each in the cut-off; sensitivity in specificity, after sorting the points; or nothing. Takes one of
both, sensitivity, none. Default: both.{p_end}
{synopt:{opt knots(#)}}The number of knots of each spline. Three lie at the 10th, 50th and 90th
percentiles of the fitted rows; more are spaced evenly from the 5th to the 95th, or seven from the
2.5th. Default: 3.{p_end}
{synopt:{opt labels(text)}}Names for the groups in their order, or else for the markers, with |
between them.{p_end}
{synopt:{opt lag_degree(#)}}The degree of the polynomial in the time from the visit to the event, by
default 1.{p_end}
{synopt:{opt lag_knots(numlist)}}Replaces that polynomial by a natural cubic spline with these knots
between 0 and static_horizon.{p_end}
{synopt:{opt landmarks(numlist)}}The times at which to take those still at risk, with their latest
markers.{p_end}
{synopt:{opt leave_out(varlist)}}One covariate, such as the centre, whose values form groups. Each is
predicted by the model of all the others, and the part pooled summarises them.{p_end}
{synopt:{opt link(choice)}}The link of the marginal regression. Takes one of probit, logit. Default:
probit.{p_end}
{synopt:{opt loss(choice)}}Korn and Simon's loss: the squared error of the survival time cut at tau,
or that of being alive, integrated to tau. Takes one of time, status. Default: time.{p_end}
{synopt:{opt mark_cutoff(numlist)}}The cut-offs to mark on each ROC curve, on the marker's own scale.
By default, Youden's.{p_end}
{synopt:{opt marker_ties(choice)}}Whether a pair with equal markers counts one half in a concordance,
or is left out. Takes one of half, excluded. Default: half.{p_end}
{synopt:{opt method(text)}}The estimator, by name or code. The default is the analysis's first that
suits the outcome.{p_end}
{synopt:{opt min_sensitivity(#)}}Chooses the most specific cut-off with at least this
sensitivity.{p_end}
{synopt:{opt min_specificity(#)}}Chooses the most sensitive cut-off with at least this
specificity.{p_end}
{synopt:{opt negative_risks(choice)}}Whether the negative risks that an additive model can give count
as 0, or are kept. Takes one of zero, keep. Default: zero.{p_end}
{synopt:{opt old_model(varlist)}}The covariates of a model to compare with the model of all the
markers. Without it, an IDI takes the first marker, and a difference compares the markers one by
one.{p_end}
{synopt:{opt per_horizon}}Each model has one marker for each horizon. Give the first model's markers
in the horizons' order, then the next model's. Default: false.{p_end}
{synopt:{opt power_rule(choice)}}Whether a fractional polynomial has the given powers, all of -2, -1,
-0.5, 0, 0.5, 1 and 2, none, or at most two of those selected from the data. Takes one of given, all,
none, select. Default: given.{p_end}
{synopt:{opt powers(numlist)}}The powers of time in a fractional polynomial, by default 0 and 1.
Power 0 is ln t, and a repeat takes a further factor ln t.{p_end}
{synopt:{opt quantiles(#)}}The marginal regression is fitted at the cut-offs that divide the marker
into this many groups. Default: 20.{p_end}
{synopt:{opt repeats(#)}}How often a cross-validation is repeated with new folds; by default 20
times.{p_end}
{synopt:{opt replicates(#)}}The number of bootstrap replicates. Setting it asks for the bootstrap.
Default: 1000.{p_end}
{synopt:{opt resampling(choice)}}How internal_validation corrects for optimism: by default with the
bootstrap, of 200 replicates unless you set them; or by repeated cross-validation. Takes one of
bootstrap, cross_validation.{p_end}
{synopt:{opt seed(#)}}The seed of resampling and of simultaneous inference. Default: 1.{p_end}
{synopt:{opt show_cutoff}}Whether ROC curves have a cut-off marked. Default: true.{p_end}
{synopt:{opt simultaneous}}Adds a band that covers all the result's estimates at once, and p-values
adjusted for all its tests. It needs 8 bytes for each row and estimate while it is computed. Default:
false.{p_end}
{synopt:{opt span(#)}}The size of a smoothing window. Over markers it is the half-width as a share of
the rows, by default 0.5 n^(-1/3). Over time it is the whole width as a share of the event
times.{p_end}
{synopt:{opt specificity_from(choice)}}Whether specificity comes from the survival of the rows above
the cut-off, as in R's survivalROC, or of the others, as in the papers. Takes one of positives,
negatives. Default: positives.{p_end}
{synopt:{opt splines(varlist)}}The markers that enter a model as restricted cubic splines.{p_end}
{synopt:{opt static_horizon(#)}}Controls are those event-free for this long after the marker was
measured.{p_end}
{synopt:{opt survival(choice)}}The estimate of survival from which a censored row's risk is taken.
Takes one of kaplan_meier, nelson_aalen. Default: kaplan_meier.{p_end}
{synopt:{opt tau(#)}}Only events at or before this time count. By default there is no limit, but
Uno's C stops where the chance of still being followed falls below a fifth of its value at the first
event.{p_end}
{synopt:{opt threads(#)}}The most threads to use; by default, one for each core. Results do not
depend on it.{p_end}
{synopt:{opt threshold(numlist)}}The predicted risks from which one would treat, for the net benefit.
By default, up to nine round values that span the risks.{p_end}
{synopt:{opt time_ties(choice)}}Whether events precede the censorings of the same instant. If not,
such pairs are not comparable, and those events stay at risk of censoring. Takes one of events_first,
simultaneous. Default: events_first.{p_end}
{synopt:{opt time_unit(text)}}The unit of time for axes and legends, such as years.{p_end}
{synopt:{opt title(text)}}A title above the figure. By default it has none.{p_end}
{synopt:{opt to(#)}}The end of the interval. By default, the last event time that has a control,
before the chance of still being followed falls below a fifth of its value at the first event.{p_end}
{synopt:{opt unresolved(choice)}}Whether a visit that is censored within static_horizon counts as a
mixture of case and control, or is left out. Takes one of mixture, drop. Default: mixture.{p_end}
{synopt:{opt variance(choice)}}Where standard errors come from. By default it is a method's analytic
variance, or else seeded resampling of bounded cost; at every event time there is none. jackknife and
robust both name the infinitesimal jackknife. Takes one of analytic, bootstrap, none, jackknife,
robust, model, delong, hanley_mcneil.{p_end}
{synopt:{opt visit_terms(choice)}}Whether the marginal regression has a term in the time of the
visit, and among cases also its product with the lag. Takes one of none, linear, interaction. Default:
none.{p_end}
{synopt:{opt visit_time(#)}}With visit_terms, the time of the visit that the curve is for; by default
the earliest.{p_end}
{synopt:{opt width(#)}}The figure's width in pixels, at 96 to the inch. By default it suits the
panels.{p_end}
{synopt:{opt window(choice)}}Whether a smoothing window is measured in ranks or in the units of the
marker or of time. Takes one of rank, distance. Default: rank.{p_end}
{synopt:{opt x_label(text)}}Replaces the label of the x axis.{p_end}
{synopt:{opt x_limits(numlist)}}The two ends of the x axis. In a validation, those of the axes of
risk.{p_end}
{synopt:{opt y_label(text)}}Replaces the label of the y axis.{p_end}
{synopt:{opt y_limits(numlist)}}The two ends of the y axis. In a validation, those of the net
benefit.{p_end}
{synoptline}
