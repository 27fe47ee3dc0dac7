{smcl}
{vieweralsosee "survroc reference" "help survroc_reference"}{...}
{vieweralsosee "[ST] stset" "help stset"}{...}
{vieweralsosee "[ST] stcox postestimation" "help stcox_postestimation"}{...}
{vieweralsosee "[R] roctab" "help roctab"}{...}
{viewerjumpto "Syntax" "survroc##syntax"}{...}
{viewerjumpto "Description" "survroc##description"}{...}
{viewerjumpto "Options" "survroc##options"}{...}
{viewerjumpto "After a model" "survroc##model"}{...}
{viewerjumpto "Coming from other commands" "survroc##others"}{...}
{viewerjumpto "Examples" "survroc##examples"}{...}
{viewerjumpto "Stored results" "survroc##results"}{...}
{title:Title}

{phang}
{bf:survroc} {hline 2} Time-dependent ROC curves, concordance and related measures


{marker syntax}{...}
{title:Syntax}

{pstd}
After {helpb stset}

{p 8 16 2}
{cmd:survroc} {it:analysis} [{it:markers}] {ifin} [{cmd:,} {it:options}]

{pstd}
Without {cmd:stset}; leave out {opt time()} for a binary outcome

{p 8 16 2}
{cmd:survroc} {it:analysis} [{it:markers}] {ifin} [{it:{help weight}}]{cmd:,}
{opth status(varname)} [{opth time(varname)} {it:options}]

{pstd}
Show, keep or draw the last result again

{p 8 16 2}
{cmd:survroc} [{cmd:,} {opt frame()} {opt saving()} {opt part()} {opt graph} {opt svg()}]

{pstd}
Keep the last model's baseline hazard for new data; forget it, and the last result

{p 8 16 2}
{cmd:survroc freeze}

{p 8 16 2}
{cmd:survroc clear}

{pstd}
List all that the installed library offers, or show its version

{p 8 16 2}
{cmd:survroc list} [{cmd:analyses}|{cmd:methods}|{cmd:options}|{cmd:columns}|{cmd:flags}|{cmd:reasons}]

{p 8 16 2}
{cmd:survroc version}

{synoptset 28}{...}
{synopthdr:analysis}
{synoptline}
{synopt:{opt auc}}area under the ROC curve at each horizon, or at every event time{p_end}
{synopt:{opt integrated_auc}}mean AUC between {opt from()} and {opt to()}{p_end}
{synopt:{opt partial_auc}}area over a range of {opt false_positive_rate()}{p_end}
{synopt:{opt roc}}points of the ROC curve{p_end}
{synopt:{opt roc_points}}sensitivity, with intervals, at given false-positive rates{p_end}
{synopt:{opt accuracy}}sensitivity, specificity, predictive values and likelihood ratios at {opt cutoff()}{p_end}
{synopt:{opt sensitivity}}one of those alone; also {opt specificity}, {opt ppv}, {opt npv}{p_end}
{synopt:{opt cutoff}}the best cut-off, by Youden's index or another {opt criterion()}; also {opt youden}{p_end}
{synopt:{opt landmark_auc}}AUC among those at risk at each of the {opt landmarks()}; {opt at()} counts from there{p_end}
{synopt:{opt incident_sensitivity}}share of those failing at each time that are positive, at each {opt false_positive_rate()}{p_end}
{synopt:{opt incident_coefficients}}regression that describes incident accuracy over time{p_end}
{synopt:{opt incident_comparison}}test that two markers have the same incident AUC at all times{p_end}
{synopt:{opt predictiveness}}risk against the marker's percentile{p_end}
{synopt:{opt coefficients}}Cox, Aalen or logistic model of the markers{p_end}
{synopt:{opt predict}}linear predictor and risks from the model of the markers, or from the last model; use {opt generate()}{p_end}
{synopt:{opt concordance}}Harrell's C, Uno's C or Gonen and Heller's K{p_end}
{synopt:{opt r2}}explained variation of the Cox model of the markers{p_end}
{synopt:{opt brier}}Brier score of predicted risks; also {opt scaled_brier}, {opt integrated_brier}{p_end}
{synopt:{opt calibration}}observed/expected, intercept, slope, ICI, E50, E90 and Emax{p_end}
{synopt:{opt smooth_calibration}}smooth curve of observed against predicted risk; in groups, {opt calibration_curve}{p_end}
{synopt:{opt net_benefit}}net benefit at each {opt threshold()}{p_end}
{synopt:{opt discrimination_slope}}mean risk of cases minus that of controls{p_end}
{synopt:{opt idi}}integrated discrimination improvement: old risks, then new{p_end}
{synopt:{opt nri}}net reclassification improvement, with or without {opt categories()}{p_end}
{synopt:{opt validate}}the whole validation table for one model, or an old and a new{p_end}
{synopt:{opt internal_validation}}that table for the model of the markers, corrected for optimism{p_end}
{synopt:{opt survival}}Kaplan-Meier curves, in the groups of {opt by()}; also {opt risk}, {opt censoring}{p_end}
{synopt:{opt log_rank}}log-rank test across the groups of {opt by()}, within any {opt strata()}{p_end}
{synopt:{it:analysis}{cmd:_difference}}later marker minus the first, as in {opt auc_difference}{p_end}
{synoptline}
{p 4 6 2}
The differences are {opt auc_difference}, {opt integrated_auc_difference},
{opt accuracy_difference}, {opt sensitivity_difference}, {opt specificity_difference},
{opt ppv_difference}, {opt npv_difference}, {opt roc_points_difference},
{opt partial_auc_difference}, {opt concordance_difference}, {opt incident_coefficients_difference},
{opt incident_sensitivity_difference}, {opt landmark_auc_difference}, {opt brier_difference},
{opt scaled_brier_difference}, {opt integrated_brier_difference}, {opt net_benefit_difference},
{opt discrimination_slope_difference}, {opt calibration_difference}, {opt r2_difference}.{p_end}

{synoptset 28 tabbed}{...}
{synopthdr}
{synoptline}
{syntab:Estimator}
{synopt:{opt at(numlist)}}horizons, in analysis time{p_end}
{synopt:{opt method(name)}}{help survroc_reference##methods:estimator}{p_end}
{synopt:{it:name}{cmd:(}{it:value}{cmd:)}}any {help survroc_reference##options:option of the library}, spelled in full{p_end}
{synopt:{opt vce(vcetype)}}{opt boot:strap}, {opt cl:uster} {it:clustvar}, {opt r:obust} or {opt none}{p_end}
{synopt:{opt reps(#)}}number of bootstrap replications{p_end}
{synopt:{opt l:evel(#)}}confidence level; default is {cmd:level(95)}{p_end}

{syntab:Data}
{synopt:{opt by(varlist)}}analyse each group by itself, and pool the estimates{p_end}
{synopt:{opt imp:utation(varname)}}number of the imputed dataset; default is {cmd:_mi_m} in {cmd:mi} data{p_end}
{synopt:{opt comp:ete(crvar[==numlist])}}competing events in st data{p_end}
{synopt:{opt cl:uster(varname)}}allow for correlation within clusters{p_end}
{synopt:{opt str:ata(varlist)}}compare observations only within strata{p_end}
{synopt:{opt time(varname)}}time of the event or of censoring, in place of {cmd:stset}{p_end}
{synopt:{opt status(varname)}}0 if censored, 1 for the event; other codes need {opt cause(#)}{p_end}
{synopt:{opt entry(varname)}}entry time; default is {cmd:_t0} in st data{p_end}
{synopt:{opt id(varname)}}subject; default is that of {cmd:stset}{p_end}
{synopt:{opt visit(varname)}}analysis time at which each record's markers were measured; needs {opt id()}{p_end}
{synopt:{opt all}}use observations outside the estimation sample too{p_end}

{syntab:Results}
{synopt:{opt frame(name[, replace])}}copy the table to a frame{p_end}
{synopt:{opt sav:ing(filename[, replace])}}save the table as a dataset{p_end}
{synopt:{opt gen:erate(stub)}}make variables of results that belong to observations{p_end}
{synopt:{opt part(name)}}keep this part of the result instead of its main table{p_end}
{synopt:{opt gr:aph}}draw the result with {helpb twoway}{p_end}
{synopt:{opt gr:aph(twoway_options)}}draw it with these options{p_end}
{synopt:{cmd:plot}{it:#}{cmd:opts(}{it:options}{cmd:)}}the look of curve {it:#}{p_end}
{synopt:{opt svg(filename[, replace])}}write the library's own figure{p_end}
{synopt:{opt post}}post the estimates in {cmd:e()}, for {helpb test} and {helpb lincom}{p_end}
{synopt:{opt nosh:ow}}do not show the st settings{p_end}
{synoptline}
{p2colreset}{...}
{p 4 6 2}
{it:markers} may contain {help fvvarlist:factor variables}, and strings where they are the terms of a model.{p_end}
{p 4 6 2}
The prefix {cmd:by} is allowed, without the options that keep or draw results.{p_end}
{p 4 6 2}
{cmd:pweight}s, {cmd:fweight}s and {cmd:iweight}s are allowed; in st data give them to {cmd:stset}.
{cmd:iweight}s count as {cmd:pweight}s.{p_end}


{marker description}{...}
{title:Description}

{pstd}
{cmd:survroc} measures how well markers tell who has an event by a given time. A higher marker means
a higher risk, unless you give {cmd:direction(lower)}, or one word for each marker.

{pstd}
An observation with a missing value in any variable that is used is left out, and the output counts
them. What cannot be estimated is missing, and a note says why. An estimator that does not support
your design (delayed entry, several records for a subject, strata, competing events) refuses it.

{pstd}
By default censoring may depend on the marker. {opt censoring_model()} chooses the model of it, and
{cmd:method(ipcw)} gives the Kaplan-Meier weights of most other packages. With delayed entry, name an
origin in {opt from(#)}. Records split by {helpb stsplit} are joined again if the marker is constant.

{pstd}
This command has been tested against a simulation of Stata's plugin interface, and not in Stata
itself. To check your installation, type {cmd:net get survroc, from(}{it:folder}{cmd:)} with the
folder that you installed from, and then {cmd:do survroc_selftest}.


{marker model}{...}
{title:After a model}

{pstd}
A command that names no marker evaluates the last model as it stands, and never fits it again.
Standard errors take its coefficients as given, and its clusters are used.

{p2colset 8 28 30 2}{...}
{p2col:{helpb stcox}}its linear predictor, within its strata; or its risks by {opt at()}, from {cmd:basechazard}{p_end}
{p2col:{helpb stcrreg}}likewise, from {cmd:basecshazard}, with its {opt compete()}{p_end}
{p2col:{helpb streg}}its linear predictor, turned so that higher means higher risk; no risks{p_end}
{p2col:{helpb logit}, {helpb probit}}its probabilities; give {opt status()}{p_end}
{p2colreset}{...}

{pstd}
The sample is the estimation sample, unless you give {opt all}, or none of the chosen observations is in it.
Accuracy there is optimistic; {cmd:survroc internal_validation} corrects that.

{pstd}
Stata does not keep a baseline hazard, so type {cmd:survroc freeze} before you load new data. It lasts until
you leave Stata or type {cmd:survroc clear}. {cmd:stset} the new data with the same time scale.

{pstd}
{cmd:r2}, and other methods that can only fit the model themselves, run on exactly the estimation sample
of {cmd:stcox}, with its way of handling ties. On other samples they give an error.


{marker options}{...}
{title:Options}

{phang}
{it:name}{cmd:(}{it:value}{cmd:)} sets an option of the library. One that is true or false may be
typed bare, as {cmd:influence}. One that takes numbers takes a {it:numlist}, and one that takes
columns takes a {it:varlist}.

{phang}
{opt by(varlist)} gives rows for each group, named by its value labels, and the random-effects summary in
{cmd:part(pooled)}. {opt breaks()} cuts one variable into groups. {cmd:survival}, {cmd:risk}, {cmd:censoring}
and {cmd:log_rank} also take the variables before the comma.

{phang}
{opt imputation(varname)} pools stacked imputed datasets by Rubin's rules. {helpb mi} data are pooled without
it, but must be in the style {cmd:flong}; see {helpb mi convert}.

{phang}
{cmd:vce(bootstrap)}, {opt reps()} and {cmd:internal_validation} follow {helpb set seed}, unless you give
{opt seed()}. Where an interval is resampled by default, its seed is fixed. {cmd:vce(robust)} and
{cmd:vce(jackknife)} both mean the infinitesimal jackknife.

{phang}
{opt all} makes {cmd:survroc predict} fit its model to the observations of {cmd:if} and {cmd:in}, and predict all.

{phang}
{opt compete(crvar[==numlist])} marks the competing events as in {helpb stcrreg}: records that do
not fail, and in which {it:crvar} is in {it:numlist}, or else is neither zero nor missing. Without
it they count as censored. If a subject has several records, the competing event is at the end of the
last. Earlier records may repeat the code, but a record after the last that has it is an error.

{phang}
{opt frame()} and {opt saving()} keep every row and column of the table. The infinite cut-off at the
end of a ROC curve becomes missing. {cmd:r(parts)} names the tables that {opt part()} can choose.

{phang}
{opt generate(stub)} makes a variable {it:stub}{it:column} for each numeric column of a table that has
a row for each observation. With option {cmd:influence}, {it:stub}{cmd:1}, {it:stub}{cmd:2}, ... hold
the influence values of each estimate. After {cmd:survroc predict}, {it:stub}{cmd:risk_1},
{it:stub}{cmd:risk_2}, ... hold the risks by each horizon, or {it:stub}{cmd:risk} if there is one. If the table has several rows for an observation, the names
end in {cmd:_1}, {cmd:_2}, and so on.

{phang}
{opt graph} draws the same figure as {opt svg()}, and takes the same options, such as {opt x_limits()} and
{opt time_unit()}. If it has several panels, {it:twoway_options} go to {helpb graph combine}.

{phang}
{opt post} replaces the current estimation results. Note that {cmd:lincom} gives symmetric
intervals, whereas {cmd:survroc} computes those of an AUC or a C on the logit scale.


{marker others}{...}
{title:Coming from other commands}

{p2colset 5 40 42 2}{...}
{p2col:{cmd:estat concordance}}{cmd:survroc concordance}{p_end}
{p2col:{cmd:estat concordance, gheller}}{cmd:survroc concordance, method(gonen_heller)}{p_end}
{p2col:{cmd:somersd _t x, cenind() transf(c)}}{cmd:survroc concordance x, direction(lower)}{p_end}
{p2col:{cmd:roctab y x}}{cmd:survroc auc x, status(y)}{p_end}
{p2col:{cmd:roctab y x, detail}}{cmd:survroc roc x, status(y) cutoff_rule(at_or_above)}{p_end}
{p2col:{cmd:roccomp y x1 x2}}{cmd:survroc auc_difference x1 x2, status(y)}{p_end}
{p2col:{cmd:roccomp y x, by(g)}}{cmd:survroc auc x, status(y) by(g)}{p_end}
{p2col:{cmd:stdca risk, timepoint(5)}}{cmd:survroc net_benefit risk, at(5) method(kaplan_meier)}{p_end}
{p2col:{cmd:sts graph, by(g) risktable}}{cmd:survroc survival, by(g) graph}{p_end}
{p2col:{cmd:sts test g, strata(s)}}{cmd:survroc log_rank g, strata(s)}{p_end}
{p2colreset}{...}


{marker examples}{...}
{title:Examples}

{pstd}Setup{p_end}
{phang2}{cmd:. webuse drugtr}{p_end}

{pstd}Accuracy over time{p_end}
{phang2}{cmd:. survroc auc age, at(5(5)25) graph}{p_end}
{phang2}{cmd:. survroc roc age, at(10 20) frame(curves) graph(title("Age"))}{p_end}
{phang2}{cmd:. survroc auc age, at(10) method(cd2) replicates(500)}{p_end}
{phang2}{cmd:. survroc youden age, at(10)}{p_end}
{phang2}{cmd:. survroc accuracy age, at(10) cutoff(50(5)60)}{p_end}
{phang2}{cmd:. survroc auc drug, at(10) direction(lower)}{p_end}
{phang2}{cmd:. survroc auc age, at(10) influence generate(u)}{p_end}

{pstd}A simultaneous band and a test of constancy; censoring that depends on a covariate; a figure{p_end}
{phang2}{cmd:. survroc auc age, at(10 15 20) simultaneous constancy}{p_end}
{phang2}{cmd:. survroc auc age, at(10) censoring_covariates(drug)}{p_end}
{phang2}{cmd:. survroc roc age, at(10) svg(roc.svg, replace) title("Age")}{p_end}

{pstd}Incident accuracy, landmarks and risk groups{p_end}
{phang2}{cmd:. survroc auc age, at(5 10 20) method(id2)}{p_end}
{phang2}{cmd:. survroc landmark_auc age, at(10) landmarks(0 5 10)}{p_end}
{phang2}{cmd:. survroc log_rank age, breaks(55) strata(drug)}{p_end}
{phang2}{cmd:. survroc auc age, at(10) by(drug) graph}{p_end}

{pstd}Predicted risks, and their validation{p_end}
{phang2}{cmd:. survroc predict age drug, at(10) generate(fit_)}{p_end}
{phang2}{cmd:. survroc validate fit_risk, at(10) groups(3) frame(groups) part(calibration_curve)}{p_end}
{phang2}{cmd:. survroc internal_validation age i.drug, at(10) splines(age)}{p_end}

{pstd}Concordance{p_end}
{phang2}{cmd:. survroc concordance age}{p_end}
{phang2}{cmd:. survroc concordance age, method(uno) tau(25)}{p_end}

{pstd}A Cox model, and its gain over one marker{p_end}
{phang2}{cmd:. stcox age drug}{p_end}
{phang2}{cmd:. survroc auc, at(10 20)}{p_end}
{phang2}{cmd:. survroc validate, at(10) graph}{p_end}
{phang2}{cmd:. predict double score, xb}{p_end}
{phang2}{cmd:. survroc auc_difference age score, at(10 20)}{p_end}

{pstd}A binary outcome{p_end}
{phang2}{cmd:. survroc auc age, status(died)}{p_end}


{marker results}{...}
{title:Stored results}

{synoptset 16 tabbed}{...}
{syntab:Scalars}
{synopt:{cmd:r(N)}}number of observations used, with frequency weights{p_end}
{synopt:{cmd:r(level)}}confidence level{p_end}

{syntab:Macros}
{synopt:{cmd:r(analysis)}}the analysis{p_end}
{synopt:{cmd:r(method)}}the estimator; other macros hold its rules{p_end}
{synopt:{cmd:r(parts)}}the other tables of the result{p_end}

{syntab:Matrices, for up to 800 estimates}
{synopt:{cmd:r(table)}}rows {cmd:b}, {cmd:se}, {cmd:z}, {cmd:pvalue}, {cmd:ll}, {cmd:ul}, then the table's other numbers{p_end}
{synopt:{cmd:r(b)}}the estimates; {cmd:age:t365_5} is that of {cmd:age} at time 365.5{p_end}
{synopt:{cmd:r(V)}}their covariance; type option {opt covariance} for it with groups, {cmd:validate},
over 100 estimates or very large data{p_end}
{p2colreset}{...}


{title:Data of the self-test}

{pstd}
{cmd:kidtran}: Ohio State University (Klein and Moeschberger 1997), from the R package KMsurv.
{cmd:mgus2} (Kyle et al.), {cmd:pbc} and {cmd:pbc_visits}: Mayo Clinic, from the R package survival.
{cmd:pbc_imputed} has five imputations of its missing values. {cmd:rotterdam}: Rotterdam tumour bank, and
{cmd:gbsg}: German Breast Cancer Study Group, from the R package survival.
{cmd:pima}: US National Institute of Diabetes and Digestive and Kidney Diseases, from the R package MASS.
{cmd:survey} is simulated.
